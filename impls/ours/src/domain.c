#include "domain.h"

#include <string.h>

#include "challenge.h"

static bool domain_is_usable(const edb_domain *domain) {
    if (domain->context_len > EDB_MAX_CONTEXT_BYTES ||
        (domain->context == NULL && domain->context_len > 0)) {
        return false;
    }
    return domain->form == EDB_FORM_PH ||
           domain->form == (domain->context_len > 0 ? EDB_FORM_CTX : EDB_FORM_PLAIN);
}

bool edb_dom2_init(edb_dom2 *dom2, const edb_domain *domain) {
    static const uint8_t label[] = "SigEd25519 no Ed25519 collisions";
    if (domain != NULL && !domain_is_usable(domain)) {
        return false;
    }
    dom2->prehash = domain != NULL && domain->form == EDB_FORM_PH;
    dom2->length = 0;
    if (domain != NULL && domain->form != EDB_FORM_PLAIN) {
        memcpy(dom2->bytes, label, sizeof label - 1);
        dom2->bytes[EDB_DOM2_HEAD_BYTES - 2] = dom2->prehash;
        dom2->bytes[EDB_DOM2_HEAD_BYTES - 1] = (uint8_t)domain->context_len;
        if (domain->context_len > 0) {
            memcpy(dom2->bytes + EDB_DOM2_HEAD_BYTES, domain->context, domain->context_len);
        }
        dom2->length = (uint16_t)(EDB_DOM2_HEAD_BYTES + domain->context_len);
    }
    return true;
}

void edb_dom2_prehash(const edb_dom2 *dom2, uint8_t digest[64], const uint8_t **m, size_t *mlen) {
    if (dom2->prehash) {
        hash_whole(digest, *m, *mlen);
        *m = digest;
        *mlen = EDB_SHA512_BYTES;
    }
}
