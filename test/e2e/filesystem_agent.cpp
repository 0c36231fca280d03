// An agent that uses the real filesystem MCP server through the bridge.
// Usage: filesystem_agent SOCKET FOLDER, where the server is registered as "fs" and FOLDER holds hello.txt.
#include <fstream>
#include <iterator>

#include "mcp_desc_stack.hpp"

using namespace OHOS::McpDescStack;

static void Expect(bool holds, const char *what)
{
    std::printf("%s: %s\n", holds ? "ok" : "FAILED", what);
    if (!holds) {
        std::printf("last error: %s\n", OH_McpDesc_LastError());
        std::fflush(stdout);
        std::_Exit(1);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        return 2;
    }
    const std::string folder = argv[2];
    const std::string target = folder + "/written.txt";
    const std::string toWrite = R"({"path":")" + target + R"(","content":"from the agent"})";
    const Registry agent = *Registry::Connect(argv[1], {OH_MCPDESC_ROLE_AGENT | OH_MCPDESC_ROLE_GRANTED});

    const std::string reader = agent.SelectTopKByQuality(1, {"read the text contents of a file"})->at(0).id;
    const std::string writer = agent.SelectTopKByQuality(1, {"write content to a new file"})->at(0).id;
    Expect(reader.rfind("fs/read_", 0) == 0 && writer == "fs/write_file", "search finds the tools");

    const auto read = agent.Call(reader, R"({"path":")" + folder + R"(/hello.txt"})");
    Expect(read && read->find("hello from disk") != std::string::npos, "a read goes out at once, with no confirmer");
    Expect(agent.Call(writer, toWrite).Code() == ErrorCode::PERMISSION_DENIED, "a write is refused with no confirmer");

    int asked = 0;
    HandleOptions options{OH_MCPDESC_ROLE_CONFIRMER};
    options.onConfirm = [&](RegistryRef self, const Confirmation &confirmation) {
        Expect(confirmation.arguments == toWrite && !std::ifstream(target),
            "the confirmer is asked before anything is written");
        Expect(static_cast<bool>(self.Answer(confirmation, ++asked == 1 ? Verdict::DENY : Verdict::ONCE)),
            "its answer is taken");
    };
    const Registry confirmer = *Registry::Connect(argv[1], options);
    Expect(static_cast<bool>(confirmer.Attend()), "a confirmer attends");
    Expect(agent.Call(writer, toWrite).Code() == ErrorCode::PERMISSION_DENIED && !std::ifstream(target),
        "a declined write writes nothing");
    Expect(static_cast<bool>(agent.Call(writer, toWrite)), "a confirmed write goes out");
    std::ifstream written(target);
    Expect(std::string(std::istreambuf_iterator<char>(written), {}) == "from the agent", "the file is there");
    return 0;
}
