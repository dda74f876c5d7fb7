package i18n

// What the adapters have to say of the kit, of MCP servers, and of a vendor's own client.
var (
	KitNotWritten = Text{"Its skills could not be written: %v", "スキルを書き出せませんでした: %v"}
	KitNotGiven   = Text{"It did not take all of the other agents' instructions and skills: %v", "他のエージェントの指示やスキルの一部を渡せませんでした: %v"}

	MCPFailed      = Text{"The MCP server %s did not start. /mcp says why.", "MCP サーバー %s を起動できませんでした。理由は /mcp で確認できます。"}
	MCPNotLaunched = Text{"Its program could not be started.", "プログラムを起動できませんでした。"}
	MCPNoTransport = Text{"This agent cannot use the MCP server %s, which is reached over %s.", "このエージェントは MCP サーバー %s (%s 接続) を利用できません。"}
	MCPYes         = Text{"Yes", "はい"}
	MCPNo          = Text{"No", "いいえ"}
	MCPOptional    = Text{"(optional)", "(省略可)"}
	MCPBadAnswer   = Text{"The answer for %s is not one that the MCP server %s takes, so its form was declined.", "%s への回答は MCP サーバー %s が受け付ける形式ではないため、入力を断りました。"}
	MCPNoPrompt    = Text{"the MCP server %s has no prompt named %s", "MCP サーバー %s に %s というプロンプトはありません"}
	MCPNeedsWords  = Text{"the prompt %s needs its argument %s", "プロンプト %s には引数 %s が必要です"}
	MCPRemote      = Text{"the prompts of %s run only on an agent that has them itself, since tasuki opens no network connection", "tasuki はネットワークに接続しないため、%s のプロンプトは対応するエージェントでのみ実行できます"}
	MCPNoAnswer    = Text{"the MCP server %s did not give its prompt", "MCP サーバー %s からプロンプトを取得できませんでした"}

	ClientNeedsTrust = Text{"an agent's own client opens only in a trusted folder", "エージェント自身のクライアントは、信頼済みのフォルダーでのみ開けます"}
)
