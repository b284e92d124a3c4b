package words_test

import (
	"fmt"
	"testing/fstest"

	"errand/internal/data/words"
)

func Example() {
	table := words.Load(fstest.MapFS{
		"words/en.txt": {Data: []byte("# Verbs.\r\ndeleting: delete|remove\r\n\r\ndeleting: move to trash\r\n")},
		"words/zh.txt": {Data: []byte("deleting: 删除\n")},
	})
	fmt.Printf("%q\n", table.List("deleting"))
	fmt.Println(table.Regexp(`^<deleting>$`))
	// Output:
	// ["delete" "remove" "move to trash" "删除"]
	// ^(?:delete|remove|move to trash|删除)$
}
