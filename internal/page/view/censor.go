package view

import "slices"

// Censor rewrites every text of the capture, before a view can cut one in the middle.
func (c *Capture) Censor(rewrite func(string) string) {
	passwordType := slices.Index(c.Snapshot.Strings, "password")
	for i, text := range c.Snapshot.Strings {
		c.Snapshot.Strings[i] = rewrite(text)
	}
	if passwordType >= 0 && c.Snapshot.Strings[passwordType] != "password" {
		c.restorePasswordFields(int64(passwordType))
	}
	for _, frame := range c.Frames {
		frame.Censor(rewrite)
	}
}

// restorePasswordFields is for a secret that is the word "password", which has taken their type with it.
func (c *Capture) restorePasswordFields(censored int64) {
	restored, typeName := int64(len(c.Snapshot.Strings)), int64(slices.Index(c.Snapshot.Strings, "type"))
	c.Snapshot.Strings = append(c.Snapshot.Strings, "password")
	for _, source := range c.Snapshot.Documents {
		for _, attributes := range source.Nodes.Attributes {
			for pair := range slices.Chunk(attributes, 2) {
				if pair[0] == typeName && pair[1] == censored {
					pair[1] = restored
				}
			}
		}
	}
}
