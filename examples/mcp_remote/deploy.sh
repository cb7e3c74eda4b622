#!/bin/sh
# Deploys orderdesk and the hook as two functions behind an AgentRun tool, with the built-in rules.
# Further flags, such as --dry-run, are passed on. Set USERHOOK to use an installed userhook.
CDPATH='' cd -- "$(dirname -- "$0")" || exit
set -- deploy --name orderdesk-remote --mcp-function ../orderdesk \
	--call get_order --args '{"order_id": "ORDER-1001"}' --absent 13812345678 --absent zhangsan@example.com "$@"
[ -z "$USERHOOK" ] || exec "$USERHOOK" "$@"
exec go run ../../userhook "$@"
