package sense

import "strings"

// Each line holds the ways of saying one thing, and the first is its name.
const (
	commands = `save|update|apply|store|save changes|保存|更新|应用|存储
submit|confirm|finish|done|complete|ok|okay|提交|确认|确定|完成
send|send off|发送|寄出|发出
publish|post|发布|发表
add|create|new|insert|put|添加|新增|新建|创建|加入
next|continue|proceed|go on|next step|下一步|继续|下一页
back|previous|prev|go back|return|返回|上一步|上一页
search|find|look up|lookup|look for|query|搜索|查找|查询|检索
go
delete|remove|erase|move to trash|删除|移除|删掉
archive|归档|存档
edit|change|modify|amend|编辑|修改|更改
cancel|abort|never mind|取消
close|dismiss|关闭
approve|accept|agree|allow|grant|批准|同意|接受|通过|允许
reject|decline|deny|refuse|拒绝|驳回
open|view|show|see|details|detail|more info|read more|learn more|打开|查看|详情|显示
hide|隐藏
login|log in|sign in|log on|signin|登录|登入
logout|log out|sign out|log off|退出|登出
register|sign up|join|注册
reply|respond|answer|回复|答复
forward|转发
compose|write|写信|撰写
export|download|导出|下载
import|upload|导入|上传
copy|duplicate|clone|复制
move|移动
star|flag|favourite|favorite|星标|旗标|收藏
buy|purchase|pay|checkout|check out|购买|支付|付款
book|reserve|预订|预约
enable|turn on|switch on|activate|启用|开启
disable|turn off|switch off|deactivate|禁用|停用
reset|clear|重置|清除|清空
refresh|reload|刷新
filter|筛选|过滤
subscribe|follow|订阅|关注
print|打印
share|分享
preview|预览
restore|undo|恢复|撤销
assign|分配
block|ban|屏蔽`

	things = `email|e mail|email address|e mail address|mail address|邮箱|电子邮件|电子邮箱
phone|telephone|mobile|phone number|telephone number|mobile number|tel|电话|手机|手机号|电话号码
password|passphrase|密码
username|user name|login name|user id|用户名|账号
message|mail|邮件|消息
note|notes|comment|comments|remark|remarks|备注|留言|评论
quantity|qty|how many|数量
amount|sum|total|金额
subject|title|topic|主题|标题
company|organisation|organization|employer|公司|单位
city|town|城市
postcode|zip|zip code|postal code|post code|邮编
country|国家
address|地址
date|day|日期
cart|basket|bag|购物车
settings|preferences|options|设置|选项
contacts|address book|联系人|通讯录
home|home page|首页|主页
help|support|帮助
surname|last name|family name
forename|first name|given name
billing|invoicing|账单
shipping|delivery|收货|配送`

	// qualifiers change what a command does, or what it is done to.
	qualifiers = `all|every|everything|everyone|全部|所有
not|no|don t|never|without|不|别|未|没
draft|草稿
later|schedule|稍后|定时
permanently|forever|永久|彻底
test|测试
template|模板
other|others|another|其他
first|第一
last|最后
old|旧
unread|未读
read|已读
cc|抄送
bcc|密送
on
off`

	// fillers can be added to a label or left out, and it says the same.
	fillers = `the a an my your our this that these please now here it changes change item items entry selected current full enter type choose select for to of in into
request form step page required optional s 的 请 您 你 我 立 即 此 该 这 个 输 入 选 择`

	// small words name nothing.
	small = `the a an and or but of to in on at by for from with about as is are was were be it its this that these those there here i you he she we they yes no
according answer based done has have`
)

type kind int

const (
	unknown kind = iota
	command
	thing
	qualifier
)

var (
	names = map[string]string{} // of each phrase
	kinds = map[string]kind{}   // of each name
)

// longestPhrase is in words, or in Chinese characters.
const longestPhrase = 4

func init() {
	for k, lines := range map[kind]string{command: commands, thing: things, qualifier: qualifiers} {
		for line := range strings.Lines(lines) {
			ways := strings.Split(strings.TrimSpace(line), "|")
			kinds[ways[0]] = k
			for _, phrase := range ways {
				names[strings.Join(Words(phrase), " ")] = ways[0]
			}
		}
	}
}
