// Package formula runs the expressions of rules and templates within a bound on their work. The
// library bounds the memory that one takes, but neither its loops nor a list that holds another many times.
package formula

import (
	"fmt"
	"reflect"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

const (
	// maxSteps is the most work of one run. A turn of a loop is a step, and so is each value that a turn or a list gives.
	maxSteps = 5_000_000
	// stepBytes is how much text counts as a value.
	stepBytes = 16
	// counter names the function that counts, as no expression can.
	counter = "count steps"
)

// Program is a compiled expression. It is not safe for concurrent use.
type Program struct {
	code  *vm.Program
	steps int
}

// Compile is expr.Compile.
func Compile(expression string, options ...expr.Option) (*Program, error) {
	p := &Program{}
	var err error
	p.code, err = expr.Compile(expression, append(options, expr.Patch(meter{}), expr.Function(counter, func(args ...any) (any, error) {
		if p.count(reflect.ValueOf(args[0])); p.steps > maxSteps {
			return nil, fmt.Errorf("it takes more than %d steps: use shorter lists, or fewer loops inside each other", maxSteps)
		}
		return args[0], nil
	}))...)
	return p, err
}

// Run returns the expression's value.
func (p *Program) Run(env map[string]any) (any, error) {
	p.steps = 0
	return expr.Run(p.code, env)
}

func (p *Program) count(value reflect.Value) {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	switch p.steps++; value.Kind() {
	case reflect.String:
		p.steps += value.Len() / stepBytes
	case reflect.Slice, reflect.Map:
		for _, inner := range value.Seq2() {
			if p.count(inner); p.steps > maxSteps {
				return
			}
		}
	}
}

// meter passes what each turn of a loop gives, and each list and mapping that is written out, through the counter.
type meter struct{}

// Visit implements ast.Visitor.
func (meter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		node = &n.Node
	case *ast.ArrayNode, *ast.MapNode:
	default:
		return
	}
	ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: counter}, Arguments: []ast.Node{*node}})
}
