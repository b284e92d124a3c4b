package request

import (
	"regexp"
	"slices"
)

type graphQLKind int

const (
	notGraphQL graphQLKind = iota
	graphQLQuery
	graphQLMutation
)

var (
	graphQLStart = regexp.MustCompile(`^(\s|#.*\n)*((query|mutation|subscription|fragment)\b[^{]*)?\{`)
	// graphQLToken follows section 2.1 of the specification: a comment, a block string, a string, a name or a bracket.
	graphQLToken = regexp.MustCompile(`#.*|(?s:""".*?""")|"(?:[^"\\]|\\.)*"|[A-Za-z_]\w*|[{}():]`)
)

// readGraphQL says what a document does, and lists the fields at the root of its operations.
// One that has a mutation anywhere counts as that.
func readGraphQL(document string) (kind graphQLKind, roots []string) {
	if !graphQLStart.MatchString(document) {
		return notGraphQL, nil
	}
	kind = graphQLQuery
	tokens := slices.DeleteFunc(graphQLToken.FindAllString(document, -1), func(token string) bool { return token[0] == '#' || token[0] == '"' })
	braces, parentheses, definition := 0, 0, ""
	for i, token := range tokens {
		switch {
		case token == "(":
			parentheses++
		case token == ")":
			parentheses--
		case parentheses > 0, token == ":":
		case token == "{":
			braces++
		case token == "}":
			if braces--; braces == 0 {
				definition = ""
			}
		case braces == 0 && definition == "":
			if definition = token; token == "mutation" {
				kind = graphQLMutation
			}
		case braces == 1 && definition != "fragment":
			if isAlias := i+1 < len(tokens) && tokens[i+1] == ":"; !isAlias {
				roots = append(roots, token)
			}
		}
	}
	return kind, roots
}
