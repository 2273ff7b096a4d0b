"""Writes one reply of a model in each provider's format, as a whole body and as a stream of events."""

import json
from dataclasses import dataclass
from typing import Optional


@dataclass
class Call:
    """A reply that calls a tool. Text for `arguments` calls a free-form tool, which only the Responses API has."""

    tool: str
    arguments: object
    namespace: Optional[str] = None


def anthropic(reply, serial, model):
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": f"toolu_{serial}", "name": reply.tool, "input": reply.arguments}
        opening = {**block, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
        stop = {"stop_reason": "tool_use", "stop_sequence": None}
    else:
        block = {"type": "text", "text": reply}
        opening = {**block, "text": ""}
        delta = {"type": "text_delta", "text": reply}
        stop = {"stop_reason": "end_turn", "stop_sequence": None}

    usage = {"input_tokens": 10, "output_tokens": 5}
    message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": model, "usage": usage}
    return {**message, **stop, "content": [block]}, [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": opening},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(reply, serial, model):
    item = {"id": f"item_{serial}", "status": "completed"}
    deltas = []
    if isinstance(reply, Call):
        item |= {"call_id": f"call_{serial}", "name": reply.tool}
        if reply.namespace:
            item["namespace"] = reply.namespace
        if isinstance(reply.arguments, str):
            item |= {"type": "custom_tool_call", "input": reply.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(reply.arguments)}
        opening = item
    else:
        part = {"type": "output_text", "text": reply, "annotations": []}
        item |= {"type": "message", "role": "assistant", "content": [part]}
        opening = {**item, "content": []}
        place = {"item_id": item["id"], "output_index": 0, "content_index": 0}
        deltas = [{"type": "response.output_text.delta", "delta": reply, **place}]

    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    head = {"id": f"resp_{serial}", "object": "response", "created_at": 1, "model": model}
    whole = {**head, "status": "completed", "output": [item], "usage": usage}
    return whole, [
        {"type": "response.created", "response": head},
        {"type": "response.output_item.added", "output_index": 0, "item": opening},
        *deltas,
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]


def chat(reply, serial, model):
    if isinstance(reply, Call):
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        call = {"index": 0, "id": f"call_{serial}", "type": "function", "function": function}
        message, finish = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
    else:
        message, finish = {"role": "assistant", "content": reply}, "stop"

    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    head = {"id": f"chatcmpl-{serial}", "object": "chat.completion", "created": 1, "model": model}
    chunk = {**head, "object": "chat.completion.chunk"}
    return {**head, "usage": usage, "choices": [{"index": 0, "message": message, "finish_reason": finish}]}, [
        {**chunk, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
        "[DONE]",
    ]


def gemini(reply, serial, model):
    if isinstance(reply, Call):
        part = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
    else:
        part = {"text": reply}

    whole = {
        "responseId": f"reply-{serial}",
        "candidates": [{"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15},
    }
    return whole, [whole]


def for_path(path):
    endings = {
        "/messages": anthropic,
        "/responses": responses,
        "/chat/completions": chat,
        ":generateContent": gemini,
        ":streamGenerateContent": gemini,
    }
    return next((dialect for ending, dialect in endings.items() if path.endswith(ending)), None)
