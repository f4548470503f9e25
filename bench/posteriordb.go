package main

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func init() { suites["posteriordb"] = posteriorDBSuite }

// posteriors are named DATA-MODEL, as posteriordb names them.
var posteriors = []string{
	"eight_schools-eight_schools_noncentered", "kidiq-kidscore_momiq", "arK-arK", "garch-garch11",
	"hmm_example-hmm_example", "low_dim_gauss_mix-low_dim_gauss_mix", "gp_pois_regr-gp_pois_regr",
	"radon_mn-radon_hierarchical_intercept_noncentered", "wells_data-wells_dist100ars_model", "irt_2pl-irt_2pl",
	"hudson_lynx_hare-lotka_volterra", "Mh_data-Mh_model", "seeds_data-seeds_model", "GLMM_data-GLMM1_model",
	"nes_logit_data-nes_logit_model", "mesquite-logmesquite",
}

// posteriorDBSuite is [stanSuite] on posteriors from the checkout that POSTERIORDB names: those
// given as arguments, or else a fixed list.
func posteriorDBSuite(b *bench, names []string) error {
	checkout := os.Getenv("POSTERIORDB")
	if checkout == "" {
		return fmt.Errorf("%w: POSTERIORDB is not set", errMissing)
	}
	if len(names) == 0 {
		names = posteriors
	}
	database := filepath.Join(checkout, "posterior_database")
	var pairs []string
	for _, name := range names {
		data, model, _ := strings.Cut(name, "-")
		data += ".json"
		if err := unzip(filepath.Join(database, "data", "data", data+".zip"), data, b.path(data)); err != nil {
			return err
		}
		pairs = append(pairs, filepath.Join(database, "models", "stan", model+".stan"), b.path(data))
	}
	return stanSuite(b, pairs)
}

func unzip(archive, member, to string) error {
	files, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer files.Close()
	content, err := fs.ReadFile(files, member)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o666)
}
