//go:build !js

package extract

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
	"golang.org/x/text/unicode/norm"

	"errand/internal/data/formula"
	"errand/internal/data/sense"
)

// ruleHelp follows an error in a rule.
const ruleHelp = `write it as in: unread and sender contains "Ann" and not (price > 9.5 or row["Due date"] < "2030-01-31")`

// binder rewrites a rule's names into variables that hold a row's cells, as numbers, dates or
// text according to what each is compared with.
type binder struct {
	table *Table
	// used maps each variable to its column.
	used map[string]int
	err  error
}

// The first letter of a variable says how it holds its cell.
const (
	asValue = "v"
	asText  = "t"
	asTruth = "b"
)

func (b *binder) variable(kind string, column int) ast.Node {
	name := fmt.Sprint(kind, column)
	b.used[name] = column
	return &ast.IdentifierNode{Value: name}
}

// recast holds a node's cell in another way, if it is one.
func (b *binder) recast(node *ast.Node, kind string) {
	if name, ok := (*node).(*ast.IdentifierNode); ok && strings.HasPrefix(name.Value, asValue) {
		if column, bound := b.used[name.Value]; bound {
			ast.Patch(node, b.variable(kind, column))
		}
	}
}

func folded(node ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: "fold"}, Arguments: []ast.Node{node}}
}

// Visit implements ast.Visitor, which goes from the leaves up.
func (b *binder) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if column := Find(b.table.Columns, n.Value); column >= 0 {
			ast.Patch(node, b.variable(asValue, column))
		} else if n.Value != "row" && n.Value != "today" && n.Value != "daysAgo" {
			_, b.err = b.table.column(n.Value)
		}
	case *ast.MemberNode:
		owner, _ := n.Node.(*ast.IdentifierNode)
		if name, ok := n.Property.(*ast.StringNode); ok && owner != nil && owner.Value == "row" {
			column, err := b.table.column(name.Value)
			b.err = cmp.Or(err, b.err)
			ast.Patch(node, b.variable(asValue, column))
		}
	case *ast.UnaryNode:
		if n.Operator == "not" || n.Operator == "!" {
			b.recast(&n.Node, asTruth)
		}
	case *ast.BinaryNode:
		b.visitBinary(n)
	}
}

func (b *binder) visitBinary(n *ast.BinaryNode) {
	_, toTruth := n.Right.(*ast.BoolNode)
	literal, toText := n.Right.(*ast.StringNode)
	switch operator := n.Operator; {
	case toTruth, operator == "and", operator == "&&", operator == "or", operator == "||":
		b.recast(&n.Left, asTruth)
		b.recast(&n.Right, asTruth)
	case operator == "<", operator == "<=", operator == ">", operator == ">=":
		n.Left = &ast.CallNode{Callee: &ast.IdentifierNode{Value: "order"}, Arguments: []ast.Node{n.Left, n.Right}}
		n.Right = &ast.IntegerNode{}
	case operator == "matches":
		b.recast(&n.Left, asText)
	case operator == "contains", operator == "startsWith", operator == "endsWith",
		toText && (operator == "==" || operator == "!=") && readDate(literal.Value, true, time.Time{}) == "":
		b.recast(&n.Left, asText)
		n.Left, n.Right = folded(n.Left), folded(n.Right)
	}
}

// Matching returns the places of the rows for which a rule holds. An empty rule holds for all.
func (t *Table) Matching(rule string, now time.Time) ([]int, error) {
	rule = cmp.Or(strings.TrimSpace(rule), "true")
	refuse := func(err error) ([]int, error) {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("the rule %q: %s; %s", rule, cause, ruleHelp)
	}
	tree, err := parser.Parse(rule)
	if err != nil {
		return refuse(err)
	}
	b := &binder{table: t, used: map[string]int{}}
	ast.Walk(&tree.Node, b)
	if b.recast(&tree.Node, asTruth); b.err != nil {
		return refuse(b.err)
	}
	bound := tree.Node.String()
	program, err := formula.Compile(bound, expr.AsBool())
	if err != nil {
		return refuse(err)
	}
	env := map[string]any{
		"today": now.Format(time.DateOnly), "fold": func(text string) string { return strings.ToLower(norm.NFKC.String(text)) }, "order": order,
		"daysAgo": func(days int) string { return now.AddDate(0, 0, -days).Format(time.DateOnly) },
	}
	readers := map[string]*reader{}
	for name, column := range b.used {
		if err := t.checkResults(column); err != nil {
			return nil, err
		}
		if strings.HasPrefix(name, asValue) && strings.Contains(bound, name) {
			readers[name] = t.reader(column)
		}
	}
	matching := []int{}
	for i, row := range t.Rows {
		for name, column := range b.used {
			if env[name], err = valueOf(name, row[column], readers[name], i); err != nil {
				return nil, err
			}
		}
		holds, err := program.Run(env)
		if err != nil {
			return refuse(fmt.Errorf("%s: %w", t.where(i), err))
		}
		if holds == true {
			matching = append(matching, i)
		}
	}
	return matching, nil
}

// order is below, at or above zero as a is to b. It is NaN, for which no comparison holds, if
// either is missing. A time is on its date, so that `date <= "2030-01-31"` takes in that day.
func order(a, b any) (float64, error) {
	number := func(value any) (float64, bool) {
		if whole, ok := value.(int); ok {
			return float64(whole), true
		}
		fraction, ok := value.(float64)
		return fraction, ok
	}
	x, isNumber := number(a)
	y, bothNumbers := number(b)
	first, isText := a.(string)
	second, bothTexts := b.(string)
	switch {
	case a == nil || b == nil:
		return math.NaN(), nil
	case isNumber && bothNumbers:
		return x - y, nil
	case !isText || !bothTexts:
		return 0, fmt.Errorf("%q and %q cannot be compared", fmt.Sprint(a), fmt.Sprint(b))
	}
	if date := readDate(second, true, time.Time{}); date != "" {
		if readDate(first, true, time.Time{}) == "" {
			return 0, fmt.Errorf("%q is not a date", first)
		}
		first, second = first[:min(len(first), len(date))], date
	}
	return float64(cmp.Compare(first, second)), nil
}

func valueOf(variable, cell string, r *reader, row int) (any, error) {
	switch {
	case strings.HasPrefix(variable, asTruth):
		text := sense.Fold(cell)
		return text != "" && !isWord("false", text), nil
	case r == nil || !r.numeric && !r.dated:
		return cell, nil
	}
	value, err := r.read(row)
	switch {
	case r.dated && value.date:
		return value.text, err
	case r.dated:
		return nil, err
	case value.number == nil:
		return math.NaN(), err // "n/a" or an empty cell is neither more nor less than anything
	}
	number, _ := value.number.Float64()
	return number, err
}
