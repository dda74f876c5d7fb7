package i18n

// ClaudeNoAnswer takes the name of a control request.
var ClaudeNoAnswer = Text{"No answer to %s in 30 seconds.", "%s への応答が 30 秒間ありませんでした。"}
