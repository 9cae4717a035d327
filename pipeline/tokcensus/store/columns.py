"""Column types from a record class, in the nested form that DuckDB's from_json takes."""

import functools
from typing import Any

import msgspec
from msgspec import inspect


@functools.cache
def column_types(record: type[msgspec.Struct]) -> Any:
    return _column_type(inspect.type_info(record))


def _column_type(info: inspect.Type) -> Any:
    match info:
        case inspect.StructType():
            return {field.name: _column_type(field.type) for field in info.fields}
        case inspect.DictType(key_type=inspect.LiteralType(values=keys)):
            return dict.fromkeys(keys, _column_type(info.value_type))
        case inspect.UnionType() if not info.includes_none:
            return "JSON"
        case inspect.UnionType():
            return _column_type(
                next(member for member in info.types if not isinstance(member, inspect.NoneType))
            )
        case inspect.ListType() | inspect.VarTupleType():
            return [_column_type(info.item_type)]
        case inspect.BoolType():
            return "BOOLEAN"
        case inspect.IntType():
            return "BIGINT"
        case inspect.StrType() | inspect.LiteralType():
            return "VARCHAR"
    raise TypeError(f"no column type for {info}")
