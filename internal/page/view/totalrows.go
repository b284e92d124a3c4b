package view

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var totalLabel = vocabulary.Regexp(`(?i)^<total>( ?[(（:：].{0,30}| (for|of) .{1,30})?$|^.{1,30}\b(sub-?)?total:?$|^.{1,10}<total>$`)

// isTotal is true for a row that sums up those above it. It has a label and otherwise only amounts, and two of these
// hold: the label says so, the row stands out, and an amount is the sum of its column.
func (it item) isTotal(above []item, isLast bool) bool {
	filled := withText(slices.Compact(slices.Clone(it.cells)))
	if len(above) == 0 || len(filled) == 0 || it.node.textSize > maxRowText {
		return false
	}
	label := visibleText(filled[0])
	if it.isAcross() {
		return totalLabel.MatchString(label) && strings.ContainsAny(label, ":：")
	}
	previous := above[len(above)-1]
	isBolder := it.node.isBold() && !previous.node.isBold()
	hasGaps := len(filled) < len(withText(previous.cells))
	isCalledSo := totalLabel.MatchString(label)
	if !isCalledSo && !isBolder && (!isLast || !hasGaps) {
		return false
	}
	if isCalledSo && isBolder && isLast && linkOf(it.node) == "" {
		return true
	}
	if slices.ContainsFunc(filled[1:], func(cell *node) bool {
		text := visibleText(cell)
		return strings.ContainsFunc(text, isAlphanumeric) && !kindOfValue(text).isQuantity()
	}) {
		return false
	}
	hasOwnPage := slices.ContainsFunc(filled, func(cell *node) bool { return linkOf(cell) != "" })
	isSum := !hasOwnPage && it.sumsUp(above)
	if isCalledSo {
		return isBolder || hasGaps && !hasOwnPage || isSum
	}
	return isSum && (isBolder || !hasText(it.cells[0]) || it.ownCells() < len(it.cells))
}

// sumsUp is true if a cell has the sum of the two or more above it, back to the top or to a heading.
func (it item) sumsUp(above []item) bool {
	for column, cell := range it.cells {
		total, isAmount := amountIn(cell)
		sum, terms := 0.0, 0
		for _, other := range slices.Backward(above) {
			if !isAmount || total == 0 || other.isHeading || other.isAcross() || column >= len(other.cells) {
				break
			}
			if value, ok := amountIn(other.cells[column]); ok && value != 0 {
				sum, terms = sum+value, terms+1
			}
		}
		if terms > 1 && math.Abs(sum-total) < 0.005 {
			return true
		}
	}
	return false
}

var (
	notInNumber  = regexp.MustCompile(`[^\d.,-]`)
	decimalComma = regexp.MustCompile(`,\d\d?$`)
)

func amountIn(cell *node) (float64, bool) {
	if !hasText(cell) || !kindOfValue(visibleText(cell)).isQuantity() {
		return 0, false
	}
	digits := notInNumber.ReplaceAllString(visibleText(cell), "")
	if decimalComma.MatchString(digits) {
		digits = strings.NewReplacer(".", "", ",", ".").Replace(digits)
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
	return value, err == nil
}
