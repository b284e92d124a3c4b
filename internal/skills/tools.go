//go:build !js

package skills

import (
	"slices"

	"errand/internal/skills/capture"
	"errand/internal/skills/session"
	"errand/tool"
)

// Tools returns all the kit's tools.
func (k *Kit) Tools() []*tool.Tool {
	tools := slices.Concat(
		k.CoreTools(), k.Act.TransferTools(), k.Act.CoordinateTools(), k.Act.SubmitTools(),
		k.Devtools.NetworkTools(), k.Devtools.StorageTools(), k.Devtools.EmulationTools(),
		k.Rows.RowTools(), k.Rows.DataSetTools(), k.Rows.SeekTools(), capture.New(k.Session, k.Rows).Tools(),
		k.Reader.ObserveTools(), k.Mail.Tools(), k.Pictures.VisionTools(), k.Ask.Tools(), k.SignIn.Tools(),
	)
	return slices.Concat(tools, olderTwins(tools), k.Tabs.OlderTools())
}

// olderTwins are tools under their older names.
func olderTwins(current []*tool.Tool) []*tool.Tool {
	var tools []*tool.Tool
	for old, name := range renamed {
		twin := *current[slices.IndexFunc(current, func(t *tool.Tool) bool { return t.Name == name })]
		twin.Name, twin.Family = old, session.Unlisted
		tools = append(tools, &twin)
	}
	return tools
}
