"""A call that makes many keys or signatures stands for as many single calls."""

from edbench_harness.spec.protocol import Opcode, Reply, Request, Status

# The single call, how many request fields it has, and the bytes of each of its reply's fields.
_SINGLES = {
    Opcode.KEYGEN_MANY: (Opcode.KEYGEN, 1, (32, 64)),
    Opcode.SIGN_MANY: (Opcode.SIGN, 2, (64,)),
}
WITH_SECRETS = frozenset(_SINGLES)


def one_by_one(request: Request, reply: Reply) -> list[tuple[Request, Reply]] | None:
    """The single calls with their shares of an OK reply, or None if that has the wrong lengths."""
    opcode, width, sizes = _SINGLES[request.opcode]
    count = len(request.fields) // width
    if list(map(len, reply.fields)) != [size * count for size in sizes]:
        return None
    outputs = list(zip(reply.fields, sizes, strict=True))
    return [
        (
            Request(opcode, request.fields[width * at : width * (at + 1)]),
            Reply(Status.OK, tuple(field[size * at : size * (at + 1)] for field, size in outputs)),
        )
        for at in range(count)
    ]
