// AccessTokenKit for Rust, which has no binding of it.
#include <cstdint>

#include "accesstoken_kit.h"

extern "C" bool McpDescHasPermission(uint32_t token, const char *permission)
{
    using namespace OHOS::Security::AccessToken;
    return AccessTokenKit::VerifyAccessToken(token, permission) == PERMISSION_GRANTED;
}
