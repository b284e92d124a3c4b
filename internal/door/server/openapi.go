package server

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

type object = map[string]any

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

// OpenAPI describes the routes.
func OpenAPI() (map[string]any, error) {
	paths, schemas := map[string]object{}, object{}
	var failed error
	content := func(t reflect.Type) object {
		name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
		schema, err := jsonschema.ForType(t, nil)
		if schemas[name] = schema; err != nil {
			failed = err
		}
		return object{"application/json": object{"schema": object{"$ref": "#/components/schemas/" + name}}}
	}
	for _, r := range new(Server).routes() {
		method, path, _ := strings.Cut(r.pattern, " ")
		parameters, success := []object{}, object{r.media: object{}}
		for _, found := range pathParameter.FindAllStringSubmatch(path, -1) {
			parameters = append(parameters, object{"name": found[1], "in": "path", "required": true, "schema": typeOf(found[1])})
		}
		for _, name := range r.query {
			parameters = append(parameters, object{"name": name, "in": "query", "schema": typeOf(name)})
		}
		if r.out != nil {
			success = content(r.out)
		}
		operation := object{"summary": r.summary, "parameters": parameters, "responses": object{
			"200":     object{"description": "Done", "content": success},
			"default": object{"description": "Refused or failed", "content": content(reflect.TypeFor[failure]())},
		}}
		if r.in != nil && r.in != reflect.TypeFor[nothing]() {
			operation["requestBody"] = object{"content": content(r.in)}
		}
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = operation
	}
	return object{
		"openapi": "3.1.0", "info": object{"title": "errand", "version": "1"}, "paths": paths, "security": []object{{"token": []string{}}},
		"components": object{"schemas": schemas, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	}, failed
}

func typeOf(parameter string) object {
	if parameter == "id" || parameter == "limit" || parameter == "before" {
		return object{"type": "integer", "minimum": 1}
	}
	return object{"type": "string"}
}
