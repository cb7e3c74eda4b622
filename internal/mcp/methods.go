package mcp

// This file says where data lives in each message that a server sends, in every revision of MCP.
// It lists what is not plain data, so whatever it leaves out is masked.

// A method has a result if the client calls it, and params if the server does.
type method struct {
	result role
	params shape
}

const reservedMetaPrefix = "io.modelcontextprotocol/"

var (
	metaShape = shape{
		"progressToken": word, "traceparent": word, "tracestate": word,
		reservedMetaPrefix + "subscriptionId":           word,
		reservedMetaPrefix + "related-task":             opaque,
		reservedMetaPrefix + "serverInfo":               opaque,
		reservedMetaPrefix + "model-immediate-response": text,
	}
	withMeta    = shape{"_meta": of(metaShape)}
	resultShape = withMeta.with(shape{"resultType": word, "nextCursor": word, "ttlMs": figure, "cacheScope": word})

	described = withMeta.with(shape{
		"title": text, "description": text,
		"icons": each(of(shape{"src": iconSource, "mimeType": word, "sizes": each(word), "theme": word})),
	})
	annotated = withMeta.with(shape{
		"mimeType":    word,
		"annotations": of(shape{"audience": each(word), "priority": figure, "lastModified": word}),
	})
	blockShape    = annotated.with(shape{"type": word})
	resourceShape = described.with(annotated).with(shape{"uri": resourceURI, "name": text, "size": figure})
	contentsShape = withMeta.with(shape{"uri": resourceURI, "mimeType": word, "text": text, "blob": blob})
)

// These refer to themselves through their roles, which Go does not allow in a declaration.
var (
	methods     map[string]method
	blockShapes map[string]shape // by type

	messageShape, responseShape, schemaShape, toolShape, toolResultShape, taskHandleShape shape
)

func init() {
	errorShape := shape{"code": figure, "message": text, "data": errorData}
	messageShape = shape{"jsonrpc": word, "id": word, "method": word, "params": params}
	responseShape = messageShape.with(shape{"result": result, "error": of(errorShape)})

	media := blockShape.with(shape{"data": medium})
	blockShapes = map[string]shape{
		"text":          blockShape.with(shape{"text": text}),
		"image":         media,
		"audio":         media,
		"resource":      blockShape.with(shape{"resource": of(contentsShape)}),
		"resource_link": blockShape.with(resourceShape),
		"tool_use":      blockShape.with(shape{"id": word, "name": word, "input": data}),
		"tool_result":   blockShape.with(shape{"toolUseId": word, "content": each(block), "structuredContent": data, "isError": figure}),
	}
	schemaShape = newSchemaShape()
	toolShape = described.with(shape{
		"_meta": of(metaShape.with(toolAppMeta)),
		"name":  word, "inputSchema": schema, "outputSchema": outputSchema, "execution": of(shape{"taskSupport": word}),
		"annotations": of(shape{
			"title": text, "readOnlyHint": figure, "destructiveHint": figure, "idempotentHint": figure, "openWorldHint": figure,
		}),
	})

	mayAsk := resultShape.with(shape{"requestState": word, "inputRequests": named(of(messageShape))})
	task := mayAsk.with(shape{
		"taskId": word, "status": word, "statusMessage": text, "createdAt": word, "lastUpdatedAt": word,
		"ttl": figure, "pollInterval": figure, "pollIntervalMs": figure, "result": toolResult, "error": of(errorShape),
	})
	toolResultShape = mayAsk.with(shape{"content": each(block), "structuredContent": data, "isError": figure})
	taskHandleShape = toolResultShape.with(task).with(shape{"task": of(task)})

	handshake := of(resultShape.with(shape{
		"protocolVersion": word, "supportedVersions": each(word), "capabilities": opaque, "serverInfo": opaque, "instructions": text,
	}))
	listOf := func(name string, item shape) role { return of(resultShape.with(shape{name: each(of(item))})) }
	chat := each(of(withMeta.with(shape{"role": word, "content": each(block)})))
	question := withMeta.with(shape{"task": of(shape{"ttl": figure})})
	aboutTask := withMeta.with(shape{"taskId": word, "cursor": word})

	methods = map[string]method{
		"initialize":      {result: handshake},
		"server/discover": {result: handshake},

		ListTools: {result: of(resultShape.with(shape{"tools": listedTools}))},
		CallTool:  {result: toolResult},

		"resources/list":           {result: of(resultShape.with(shape{"resources": each(listedResource)}))},
		"resources/templates/list": {result: listOf("resourceTemplates", resourceShape.with(shape{"uriTemplate": text}))},
		"resources/read":           {result: of(mayAsk.with(shape{"contents": each(readContents)}))},

		"prompts/list": {result: listOf("prompts", described.with(shape{
			"name": word, "arguments": each(of(described.with(shape{"name": word, "required": figure}))),
		}))},
		"prompts/get": {result: of(mayAsk.with(shape{"description": text, "messages": chat}))},
		"completion/complete": {result: of(resultShape.with(shape{
			"completion": of(shape{"values": choice(each(text)), "total": figure, "hasMore": figure}),
		}))},

		"tasks/get":    {result: of(task), params: aboutTask},
		"tasks/cancel": {result: of(task), params: aboutTask},
		"tasks/list":   {result: listOf("tasks", task), params: aboutTask},
		"tasks/result": {result: toolResult, params: aboutTask},

		"elicitation/create": {params: question.with(shape{
			"mode": word, "elicitationId": word, "message": text, "url": personsLink, "requestedSchema": schema,
		})},
		"sampling/createMessage": {params: question.with(shape{
			"messages": chat, "systemPrompt": text, "includeContext": word, "maxTokens": figure, "temperature": figure,
			"stopSequences": each(text), "toolChoice": of(shape{"mode": word}), "tools": each(of(toolShape)),
			"modelPreferences": of(shape{
				"hints": each(of(shape{"name": word})), "costPriority": figure, "speedPriority": figure, "intelligencePriority": figure,
			}),
		})},

		"notifications/progress":             {params: withMeta.with(shape{"progressToken": word, "progress": figure, "total": figure, "message": text})},
		"notifications/message":              {params: withMeta.with(shape{"level": word, "logger": text, "data": data})},
		"notifications/cancelled":            {params: withMeta.with(shape{"requestId": word, "reason": text})},
		"notifications/resources/updated":    {params: withMeta.with(shape{"uri": resourceURI})},
		"notifications/elicitation/complete": {params: withMeta.with(shape{"elicitationId": word})},
		"notifications/tasks":                {params: task},
		"notifications/tasks/status":         {params: task},
		"notifications/subscriptions/acknowledged": {params: withMeta.with(shape{
			"notifications": of(shape{"resourceSubscriptions": each(resourceURI), "taskIds": each(word)}),
		})},
	}
	errorDataShapes = map[string]shape{
		"-32021": {"requiredCapabilities": opaque},
		"-32022": {"supported": each(word), "requested": word},
		"-32042": {"elicitations": each(of(methods["elicitation/create"].params))},
	}
}

// errorDataShapes has the errors whose data a client acts on, by code.
var errorDataShapes map[string]shape

// newSchemaShape keeps a schema's structure, so that a property called phone is not taken for a phone.
func newSchemaShape() shape {
	s := shape{
		"title": text, "description": text, "$comment": text, "properties": named(property),
		"dependentRequired": named(each(word)), "dependencies": named(dependency),
	}
	for _, keywords := range []struct {
		role  role
		names []string
	}{
		{each(word), []string{
			"$schema", "$id", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor", "type", "format", "pattern", "required",
			"contentEncoding", "contentMediaType", "x-mcp-header",
		}},
		{figure, []string{
			"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
			"minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties",
		}},
		{each(schema), []string{
			"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
			"propertyNames", "oneOf", "anyOf", "allOf", "not", "if", "then", "else", "contentSchema",
		}},
		{named(schema), []string{"$defs", "definitions", "patternProperties", "dependentSchemas"}},
		{sample, []string{"default", "enumNames", "examples"}},
		{choice(sample), []string{"const", "enum"}},
	} {
		for _, name := range keywords.names {
			s[name] = keywords.role
		}
	}
	return s
}
