package timing

import "errand/model"

const (
	// atOnce is the answer for a request whose times are only values or conditions.
	atOnce = "now"
	// answerTokens is room for a time in words.
	answerTokens = 24
)

func prompt(request string) string { return "When: " + request }

const instructions = "From now on, say when you are to carry a request out. If it tells you to wait, or to do it again and again, " +
	"copy those words. If its time only describes a record or is a value to enter, reply " + atOnce + ".\n"

// The examples come in pairs with one time, since a small model goes by the words unless it is shown otherwise.
var examples = conversation(
	instructions+prompt("Export the orders every Friday at 17:00."), "every Friday at 17:00",
	prompt("Add a yoga class that meets every Friday at 17:00."), atOnce,
	prompt("Book a table for two tomorrow at 7pm."), atOnce,
	prompt("Tomorrow at 7pm publish the post."), "Tomorrow at 7pm",
	prompt("删除每天早上发来的那些通知。"), atOnce,
	prompt("每天早上查一下库存。"), "每天早上",
	prompt("Which bus leaves every 20 minutes?"), atOnce,
	prompt("Check the price every 20 minutes and tell me."), "every 20 minutes",
	prompt("30分钟后关闭投票。"), "30分钟后",
	prompt("Tell Ida that I will be there in 30 minutes."), atOnce,
)

func conversation(turns ...string) (messages []model.Message) {
	for i := 0; i < len(turns); i += 2 {
		messages = append(messages, model.Message{Role: model.User, Content: turns[i]}, model.Message{Role: model.Assistant, Content: turns[i+1]})
	}
	return messages
}
