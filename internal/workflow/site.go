package workflow

import (
	"cmp"
	"slices"

	"errand/internal/guard/site"
)

// SitesFor lists the workflow's sites for some parameters. One that they leave open is left out.
func (w *Workflow) SitesFor(params Scope) (sites []string) {
	for _, template := range w.Sites {
		if address, err := params.Text(template); err == nil && site.Of(address) != "" {
			sites = append(sites, site.Of(address))
		}
	}
	return sites
}

// IsFor reports whether the workflow acts on the site of an address, if its parameters are as usual.
func (w *Workflow) IsFor(address string) bool {
	defaults := Scope{}
	for name, param := range w.Params {
		defaults[name] = cmp.Or(Text(param.Default), Text(param.Example))
	}
	return slices.Contains(w.SitesFor(defaults), site.Of(address))
}
