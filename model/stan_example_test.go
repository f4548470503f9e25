package model_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/model"
)

func ExampleCompileFile() {
	ctx := context.Background()
	program, err := model.CompileFile("../examples/eight_schools.stan")
	if err != nil {
		log.Fatal(err)
	}
	data, err := model.ReadData([]string{"../examples/eight_schools.json"}, nil, model.Layout{})
	if err != nil {
		log.Fatal(err)
	}
	posterior, err := program.Bind(ctx, data, model.Settings{Output: os.Stderr})
	if err != nil {
		log.Fatal(err)
	}
	result, err := mcmc.Sample(ctx, posterior, mcmc.Settings{Seed: 1, ESS: 20_000})
	if err != nil {
		log.Fatal(err)
	}
	mu, _ := result.Variable("mu")
	fmt.Printf("coaching adds %.0f ± %.0f points; trusted: %v\n", mu.Mean, mu.SD, result.Verdict.OK())
	// Output: coaching adds 4 ± 3 points; trusted: true
}

const abTest = `
data {
  array[2] int<lower=0> visitors;
  array[2] int<lower=0, upper=visitors> sales;
}
parameters {
  vector<lower=0, upper=1>[2] rate;
}
model {
  sales ~ binomial(visitors, rate);
}
generated quantities {
  int b_is_better = rate[2] > rate[1];
}`

// chanceThatBWins fits the model to the counts in a request, and gives up if the client does.
func chanceThatBWins(program *model.Program, r *http.Request) (float64, error) {
	var counts struct{ Visitors, Sales []int }
	if err := json.NewDecoder(io.LimitReader(r.Body, 1<<10)).Decode(&counts); err != nil {
		return 0, err
	}
	data, err := model.NewData(map[string]any{"visitors": counts.Visitors, "sales": counts.Sales})
	if err != nil {
		return 0, err
	}
	posterior, err := program.Bind(r.Context(), data, model.Settings{})
	if err != nil {
		return 0, err
	}
	result, err := mcmc.Sample(r.Context(), posterior, mcmc.Settings{})
	if err != nil {
		return 0, err
	}
	if !result.Verdict.OK() {
		return 0, fmt.Errorf("the fit cannot be trusted: %s", result.Verdict.Problems[0])
	}
	better, _ := result.Variable("b_is_better")
	return better.Mean, nil
}

// A service compiles its model once, and then fits an A/B test for each request.
func Example_service() {
	program, err := model.Compile("ab.stan", abTest)
	if err != nil {
		log.Fatal(err)
	}
	service := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		chance, err := chanceThatBWins(program, r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		fmt.Fprintf(w, "B is better with probability %.1f\n", chance)
	})

	// A real service would now call http.ListenAndServe.
	for _, body := range []string{
		`{"visitors": [1000, 1000], "sales": [50, 63]}`,
		`{"visitors": [1000, 10], "sales": [50, 63]}`,
	} {
		response := httptest.NewRecorder()
		service.ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)))
		fmt.Print(response.Body)
	}
	// Output:
	// B is better with probability 0.9
	// data: sales[2] is 63, but must be at most 10 (declared at ab.stan:4:41)
}
