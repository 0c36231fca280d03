// Stands in for AccessTokenKit. A token's low five bits say which of the component's permissions it holds.
#ifndef STANDIN_ACCESSTOKEN_KIT_H
#define STANDIN_ACCESSTOKEN_KIT_H

#include <cstdint>
#include <string>

namespace OHOS::Security::AccessToken {

enum { PERMISSION_DENIED = -1, PERMISSION_GRANTED = 0 };

struct AccessTokenKit {
    static int VerifyAccessToken(uint32_t token, const std::string &permission)
    {
        for (const char *role : {"PROVIDER", "AGENT", "CONFIRMER", "OPERATOR", "GRANTED"}) {
            if ((token & 1) != 0 && permission == std::string("ohos.permission.MCP_DESC_") + role) {
                return PERMISSION_GRANTED;
            }
            token >>= 1;
        }
        return PERMISSION_DENIED;
    }
};

}  // namespace OHOS::Security::AccessToken

#endif
