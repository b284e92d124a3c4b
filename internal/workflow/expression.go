package workflow

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"errand/internal/data/formula"
	"errand/internal/page/view"
)

// Scope holds what templates can name: parameters, saved results and the items of loops.
type Scope map[string]any

var functions = Scope{
	"daysFromNow": func(days int, layout ...string) string {
		return DateIn(time.Now().AddDate(0, 0, days), append(layout, "YYYY-MM-DD")[0])
	},
	"formatDate": formatDate,
}

// Evaluate returns the value of an expression.
func (s Scope) Evaluate(expression string) (any, error) {
	if r, atRow := s[rowName].(row); atRow && !strings.HasPrefix(expression, `"`) {
		return r.cell(expression)
	}
	if value, named := s[expression]; named {
		return value, nil
	}
	env := maps.Clone(functions)
	maps.Copy(env, s)
	program, err := formula.Compile(expression, expr.Env(map[string]any(env)))
	var value any
	if err == nil {
		value, err = program.Run(env)
	}
	if err != nil {
		return nil, faultIn(expression, err)
	}
	return value, nil
}

var identifier = regexp.MustCompile(`^[a-zA-Z_]\w*$`)

// Reference is how an expression names a value whose name may have a space or a dash.
func Reference(name string) string {
	if identifier.MatchString(name) {
		return name
	}
	return "$env['" + strings.ReplaceAll(name, "'", "") + "']"
}

func faultIn(expression string, err error) error {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("{{%s}}: %s", view.Inline(expression, 200), cause)
}

// identifiers are the names in an expression, and its members such as order.total.
type identifiers struct{ used, declared, members []string }

func (i *identifiers) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		i.used = append(i.used, n.Value)
	case *ast.VariableDeclaratorNode:
		i.declared = append(i.declared, n.Name)
	case *ast.MemberNode:
		owner, isName := n.Node.(*ast.IdentifierNode)
		member, isFixed := n.Property.(*ast.StringNode)
		if isName && isFixed {
			i.members = append(i.members, owner.Value+"."+member.Value)
		}
	}
}

// checker goes through a workflow's expressions in order.
type checker struct {
	// names are those that have a value by now, and used collects the names and members that expressions read.
	names, used map[string]bool
}

// knows returns an error if an expression is malformed, or names what has no value.
func (s *checker) knows(expression string) error {
	if s.names[expression] || deferred.MatchString(expression) {
		s.used[expression] = true
		return nil
	}
	tree, err := parser.Parse(expression)
	if err != nil {
		return faultIn(expression, err)
	}
	var found identifiers
	ast.Walk(&tree.Node, &found)
	for _, name := range found.used {
		if !s.names[name] && functions[name] == nil && name != "$env" && !slices.Contains(found.declared, name) {
			return fmt.Errorf("%s is no parameter, and no earlier step saves it", name)
		}
	}
	for _, name := range slices.Concat(found.used, found.members) {
		s.used[name] = true
	}
	return nil
}

// Uses reports whether any of the workflow's expressions reads a name, such as page, or a member, such as order.page.
func (w *Workflow) Uses(name string) bool { return w.used[name] }
