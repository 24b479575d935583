/* The runner's table of operations. A file defines the kinds of row that it wants, and includes it.
 *
 * REQUEST(NAME, number, name)  the opcode OP_NAME, which edbench_call_name() answers
 * CAPABILITY(word, call)       the handshake has the word if the adapter has edbench_call()
 * ADAPTER_CALL(call)           the adapter's edbench_call(), which is `call` in the binding
 *
 * With ONLY_DECLARED, the capabilities that the manifest does not declare are left out. */
#ifndef REQUEST
#define REQUEST(NAME, number, name)
#endif
#ifndef CAPABILITY
#define CAPABILITY(word, call)
#endif
#ifndef ADAPTER_CALL
#define ADAPTER_CALL(call)
#endif

REQUEST(KEYGEN, 1, keygen)
REQUEST(SIGN, 2, sign)
REQUEST(VERIFY, 3, verify)
REQUEST(VERIFY_BATCH, 4, verify_batch)
REQUEST(PLACED, 5, placed)
REQUEST(TAINTED, 7, tainted)
REQUEST(SIGN_CONTEXT, 8, sign_context)
REQUEST(VERIFY_CONTEXT, 9, verify_context)
REQUEST(PREPARE, 10, prepare)
REQUEST(VERIFY_PREPARED, 11, verify_prepared)
REQUEST(X25519, 12, x25519)
REQUEST(STEERED, 15, steered)
REQUEST(KEYGEN_MANY, 16, keygen_many)
REQUEST(SIGN_MANY, 17, sign_many)
REQUEST(VERIFY_MANY, 18, verify_many)
/* 6 and 13 are the measure requests, which hold other requests, and 14 sets their pace. */

#if !defined(ONLY_DECLARED) || defined(EDBENCH_HAS_BATCH)
CAPABILITY(batch, verify_batch)
ADAPTER_CALL(verify_batch)
#endif

#if !defined(ONLY_DECLARED) || defined(EDBENCH_HAS_CONTEXT)
CAPABILITY(context, sign_context)
ADAPTER_CALL(sign_context)
ADAPTER_CALL(verify_context)
#endif

#if !defined(ONLY_DECLARED) || defined(EDBENCH_HAS_PREPARED)
CAPABILITY(prepared, prepare)
ADAPTER_CALL(prepare)
ADAPTER_CALL(verify_prepared)
#endif

#if !defined(ONLY_DECLARED) || defined(EDBENCH_HAS_X25519)
CAPABILITY(x25519, x25519)
ADAPTER_CALL(x25519_public)
ADAPTER_CALL(x25519)
#endif

#if !defined(ONLY_DECLARED) || defined(EDBENCH_HAS_KEYGEN_MANY)
CAPABILITY(keygen_many, keygen_many)
ADAPTER_CALL(keygen_many)
#endif

#if !defined(ONLY_DECLARED) || defined(EDBENCH_HAS_SIGN_MANY)
CAPABILITY(sign_many, sign_many)
ADAPTER_CALL(sign_many)
#endif

#if !defined(ONLY_DECLARED) || defined(EDBENCH_HAS_VERIFY_MANY)
CAPABILITY(verify_many, verify_many)
ADAPTER_CALL(verify_many)
#endif

#undef REQUEST
#undef CAPABILITY
#undef ADAPTER_CALL
#undef ONLY_DECLARED
