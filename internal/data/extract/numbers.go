package extract

import (
	"math/big"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const currency = `(?:[A-Z]{0,2}[$€£¥₹₩₽]|USD|EUR|GBP|CNY|RMB|JPY|CHF|元)`

var (
	numberPattern = regexp.MustCompile(`^(\(?)([-+]?) ?(` + currency + `?) ?(-?)(\d[\d., ']*?|\.\d+)([eE][-+]?\d{1,2})? ?([万亿]?) ?(%|` + currency + `?)(-?)(\)?)$`)
	// grouped and plain are a number's digits when the decimal mark is a point.
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:,\d{2})*,\d{3}|(?:[, ']\d{3})+)(?:\.\d+)?$`)
	plain   = regexp.MustCompile(`^(?:\d+(?:\.\d+)?|\.\d+)$`)

	swapMarks  = strings.NewReplacer(".", ",", ",", ".")
	dropGroups = strings.NewReplacer(",", "", " ", "", "'", "")
	plainSigns = strings.NewReplacer("−", "-", "–", "-", "’", "'")
	factors    = map[string]*big.Rat{"万": big.NewRat(1e4, 1), "亿": big.NewRat(1e8, 1), "%": big.NewRat(1, 100)}
)

// readNumber reads a number with a decimal point, or else a decimal comma. It is nil if the
// text is no such number. unit is its currency, if it names one.
func readNumber(text string, comma bool) (value *big.Rat, unit string) {
	if len(text) > 40 || !strings.ContainsAny(text, "0123456789０１２３４５６７８９") {
		return nil, ""
	}
	match := numberPattern.FindStringSubmatch(plainSigns.Replace(norm.NFKC.String(strings.TrimSpace(text))))
	if match == nil || (match[1] == "") != (match[10] == "") {
		return nil, ""
	}
	digits := match[5]
	if comma {
		digits = swapMarks.Replace(digits)
	}
	if !plain.MatchString(digits) && !grouped.MatchString(digits) {
		return nil, ""
	}
	value, _ = new(big.Rat).SetString(dropGroups.Replace(digits) + match[6])
	if match[1] == "(" || strings.Contains(match[2]+match[4]+match[9], "-") {
		value.Neg(value)
	}
	for _, suffix := range match[7:9] {
		if factor := factors[suffix]; factor != nil {
			value.Mul(value, factor)
		}
	}
	return value, match[3] + strings.TrimSuffix(match[8], "%")
}

// writeNumber writes a value plainly, with as many decimals as it has, up to twelve.
func writeNumber(value *big.Rat) string {
	if value.IsInt() {
		return value.Num().String()
	}
	return strings.TrimSuffix(strings.TrimRight(value.FloatString(12), "0"), ".")
}
