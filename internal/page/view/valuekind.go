package view

import (
	"regexp"
	"strings"
	"unicode"
)

// valueKind is what sort of thing a text is. The values of a column tend to be of one kind.
type valueKind string

const (
	noValue      valueKind = ""
	wordsValue   valueKind = "words"
	numberValue  valueKind = "number"
	priceValue   valueKind = "price"
	dateValue    valueKind = "date"
	codeValue    valueKind = "code"    // such as A-17
	amountValue  valueKind = "amount"  // such as 20% or 3 left
	addressValue valueKind = "address" // of mail or of a page
)

var (
	numberText = regexp.MustCompile(`^[-−+]?\d[\d., ]*$`)
	priceText  = regexp.MustCompile(`^[-−]?[A-Z]{0,2}[$€£¥￥] ?\d[\d., ]*$|^\d[\d., ]* ?[€元]$`)
	dateText   = vocabulary.Regexp(`(?i)^(\d{4}[-/.年]\d|\d\d?[/月]\d|\d\d?:\d\d|(\d\d? )?<month>[a-z]*\.?( \d|$)|<recentDay>).{0,18}$`)
	amountText = regexp.MustCompile(`^[-−+(]?\d[\d.,]* ?\D{1,12}$`)
	recentDay  = vocabulary.Regexp(`(?i)^<recentDay>$`)
)

// maxDatum is the most bytes of a text that may be other than words.
const maxDatum = 60

func kindOfValue(text string) valueKind {
	isOneWord := !strings.Contains(text, " ")
	switch {
	case text == "":
		return noValue
	case isOneWord && (strings.Contains(text, "@") || strings.Contains(text, "://")):
		return addressValue
	case len(text) > maxDatum:
		return wordsValue
	case !strings.ContainsFunc(text, unicode.IsDigit) && !recentDay.MatchString(text):
		return wordsValue
	case priceText.MatchString(text):
		return priceValue
	case numberText.MatchString(text):
		return numberValue
	case dateText.MatchString(text) || age.MatchString(text):
		return dateValue
	case amountText.MatchString(text):
		return amountValue
	case isOneWord && !strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) }):
		return codeValue
	}
	return wordsValue
}

func (k valueKind) isQuantity() bool { return k == numberValue || k == priceValue || k == amountValue }

// kindOfColumn is the kind of nearly all the values in a column of the first items, or else noValue.
func kindOfColumn(items []item, column int) valueKind {
	counts, filled := map[valueKind]int{}, 0
	for _, it := range items[:min(len(items), sampleSize)] {
		if column < len(it.cells) && hasText(it.cells[column]) && !it.isAcross() {
			counts[kindOfValue(visibleText(it.cells[column]))]++
			filled++
		}
	}
	for kind, count := range counts {
		if 5*count >= 4*filled {
			return kind
		}
	}
	return noValue
}
