/* The smallest use from C: cc minimal.c $(pkg-config --cflags --libs mcp_desc) */
#include <mcp_desc.h>
#include <stdio.h>
#include <string.h>

static OH_McpDesc_Text Text(const char *text)
{
    OH_McpDesc_Text made = {text, strlen(text)};
    return made;
}

int main(void)
{
    OH_McpDesc_Registry *registry = NULL;
    OH_McpDesc_Result *policy = NULL;
    OH_McpDesc_Text effect;
    const int failed =
        OH_McpDesc_Open(NULL, NULL, &registry) ||
        OH_McpDesc_Register(registry, Text("{\"server\": \"files\", \"name\": \"delete_file\"}"), NULL, NULL) ||
        OH_McpDesc_BuildSecurityPolicy(registry, Text("files/delete_file"), &policy) ||
        OH_McpDesc_GetText(policy, "effect", &effect);
    puts(failed ? OH_McpDesc_LastError() : effect.data);
    OH_McpDesc_Free(policy);
    OH_McpDesc_Close(registry);
    return failed;
}
