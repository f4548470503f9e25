package chainfile

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A transcriber turns what a program printed, or what a document showed, into a table.
type transcriber struct {
	sequences bool // and not a matrix
	inline    bool // typed as an argument, so a semicolon always ends a row
	whole     bool // the text is not cut short
}

// changes reports whether text that begins so needs transcribing.
func (t transcriber) changes(start string) bool {
	if len(strings.Trim(start, "0123456789.,+-eE/ \t\r\n")) == 0 || strings.Contains(start, "\x00") || strings.Contains(start, "%MatrixMarket") {
		return false
	}
	start = strings.ToValidUTF8(start, "") // it may end within a character
	return t.table(start) != start
}

func (t transcriber) table(text string) string {
	if strings.Contains(text, "&") && (strings.Contains(text, `\begin{`) || strings.Contains(text, `\\ `) || strings.Contains(text, `\\`+"\n")) {
		return fromLaTeX(text)
	}
	if rows, ok := t.fromLiteral(text); ok {
		return rows
	}
	if t.inline || t.whole && !t.sequences && !strings.Contains(strings.TrimSpace(text), "\n") && !strings.Contains(text, "\r") {
		text = strings.ReplaceAll(text, ";", "\n")
	}
	return t.fromPrintout(text)
}

func replace(text, pattern, with string) string {
	return regexp.MustCompile(pattern).ReplaceAllString(text, with)
}

func fromLaTeX(code string) string {
	code = replace(code, `\\[dt]?frac(?:\{(\w+)\}|(\d))(?:\{(\w+)\}|(\d))`, "$1$2/$3$4")
	code = replace(code, `(?s)^.*\\begin(\{[\w|]+\})+|\\end\{.*|\\[a-z]*(line|rule)|[\s$]`, " ")
	return strings.NewReplacer(`\\`, "\n", "&", "\t", `\%`, "%").Replace(code)
}

// fromLiteral reads a list or a matrix in brackets, as Python, MATLAB, R, Julia and JSON have them.
func (t transcriber) fromLiteral(code string) (rows string, ok bool) {
	const opening = `^(?:\s*[#%].*\n)*\s*(?:[\w.]+\s*(?:=|<-)\s*)?((?:[\w.]+\(\s*)?[\[{]|(?:c|matrix|rbind)?\()`
	if !strings.ContainsAny(code, "[{(") {
		return "", false
	}
	head := regexp.MustCompile(opening).FindStringSubmatchIndex(code)
	if head == nil {
		return "", false
	}
	const halfOpen = `\[[^][()]*\)|\([^][()]*\]`
	if code = code[head[2]:]; t.sequences && (code[0] == '(' || regexp.MustCompile(halfOpen).MatchString(code)) { // states such as (0,1) and [0,10)
		return "", false
	}
	if strings.ContainsAny(code, "#%") {
		code = replace(code, `(?m)\s#\s.*|(^|[;\]])\s*%.*`, "$1")
	}
	if code = strings.TrimRight(code, "; \t\r\n"); t.whole && strings.TrimRight(code, "]})") == code {
		return "", false
	}
	if strings.HasPrefix(code, "matrix(c(") {
		return fromRMatrix(code), true
	}
	if first := strings.IndexAny(code, "[{"); first >= 0 {
		code = code[first : max(strings.LastIndexAny(code, "]}"), first)+1]
	}
	code = strings.NewReplacer("\r", "", "rbind(", "[", "c(", "[", "(", "[", "{", "[", ")", "]", "}", "]", "'", `"`).Replace(code)
	if t.sequences || strings.HasPrefix(strings.TrimSpace(code[1:]), "[") { // a long row may be wrapped
		code = strings.ReplaceAll(code, "\n", " ")
	}
	return strings.NewReplacer("...\n", " ", ";", "\n", "],", "\n", "]", "\n", "[", "").Replace(code), true
}

// fromRMatrix reads matrix(c(…), …), which goes down the columns unless it says byrow = TRUE.
func fromRMatrix(code string) string {
	list, arguments, _ := strings.Cut(strings.TrimPrefix(code, "matrix(c("), ")")
	cells := strings.Fields(strings.ReplaceAll(strings.Join(strings.Fields(list), ""), ",", " "))
	n := int(math.Sqrt(float64(len(cells))))
	if n*n != len(cells) {
		return strings.Join(cells, " ")
	}
	across, down := n, 1
	if regexp.MustCompile(`[=,]\s*T(RUE)?\s*[,)]`).MatchString(arguments) {
		across, down = 1, n
	}
	var rows strings.Builder
	for k := range cells {
		if rows.WriteString(cells[k/n*down+k%n*across] + " "); k%n == n-1 {
			rows.WriteByte('\n')
		}
	}
	return rows.String()
}

// fromPrintout removes what stands around the cells of a table that was shown to be read.
func (t transcriber) fromPrintout(text string) string {
	delimited := strings.ContainsAny(text, ",;\t")
	if t.whole || !delimited {
		text = plainSpaces(text, delimited)
	}
	for _, rule := range []struct {
		holds         bool
		pattern, with string
	}{
		{strings.HasPrefix(text, "## ") && !regexp.MustCompile(`\n[^#\r\n]`).MatchString(text), `(?m)^##`, ""}, // R Markdown
		{strings.ContainsAny(text, ">×"), `(?m)^(>>+( .*)?|> [\w.]*\r?|\d+×\d+ .*:\r?)$`, ""},                  // a prompt; Julia's title
		{strings.Contains(text, "="), `(?m)^ *[A-Za-z]\w* *=(\r?| [^,;\t\n]*)$`, "$1"},                         // P =
		{strings.Contains(text, "[1] "), `\r?\n *\[([2-9]|\d\d+)\] |(?m)^( *\[1\] |Levels: .*)`, " "},          // R's vectors
		{strings.Contains(text, "[,1]") || strings.Contains(text, "[1,]"), `\[,\d+\]|\[\d+,\]`, ""},            // R's matrices
		{t.whole && strings.Contains(text, " %"), `(\d) %`, "$1%"},
		{t.sequences && !delimited, ` +(->|→|>) +|\b(->|→|>)\b`, "\t"},                   // a → b → a
		{!t.sequences && strings.ContainsAny(text, ">→") && !delimited, ` (->|→) `, " "}, // a → b 0.5
	} {
		if rule.holds {
			text = replace(text, rule.pattern, rule.with)
		}
	}
	if t.whole {
		text = withoutFullStop(text)
	}
	if t.sequences {
		return text
	}
	return quoteLabels(text)
}

// plainSpaces replaces wide spaces and the pieces of tall brackets, and also the commas of Chinese
// and Japanese if there is no other separator. Thin spaces stay, as they stand within numbers.
func plainSpaces(text string, delimited bool) string {
	if !utf8.ValidString(text) { // the table's reader will name the line
		return text
	}
	return strings.Map(func(c rune) rune {
		switch {
		case c < utf8.RuneSelf:
		case unicode.Is(unicode.Zs, c) && c != '\u2009' && c != '\u202f', '⎛' <= c && c <= '⎭', '\uf8eb' <= c && c <= '\uf8fb':
			return ' '
		case (c == '，' || c == '、') && !delimited:
			return ','
		}
		return c
	}, text)
}

// withoutFullStop removes the stop that ends a sentence, unless the last cell has it elsewhere too.
func withoutFullStop(text string) string {
	bare, stopped := strings.CutSuffix(strings.TrimSpace(text), ".")
	last := bare[strings.LastIndexAny(bare, " ,;\t\n")+1:]
	if !stopped || strings.Trim(last, ".") == "" || strings.Contains(bare, last+".") {
		return text
	}
	return text[:strings.LastIndexByte(text, '.')]
}

// quoteLabels puts quotes around labels of several words, wherever they stand, in a table whose
// cells are parted by spaces too. They are known by the numbers that follow them.
func quoteLabels(text string) string {
	const word = `[^\s\d.,;|"#%–—-][^\s,;|"]*`
	rows := regexp.MustCompile(`(?m)^ *(`+word+`(?: `+word+`)+)((?: +[\d.–—-][\d.,/%eE-]*){2,}) *\r?$`).FindAllStringSubmatch(text, -1)
	// A list of moves has two words and few numbers.
	if len(rows) == 0 || len(strings.Fields(rows[0][2]))+1 < len(rows) || strings.ContainsAny(text, ";\t") {
		return text
	}
	slices.SortFunc(rows, func(a, b []string) int { return len(b[1]) - len(a[1]) })
	var pairs []string
	for _, row := range rows {
		pairs = append(pairs, `"`+row[1]+`"`, `"`+row[1]+`"`, row[1], `"`+row[1]+`"`)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
