#include "harness.hpp"

extern "C" int RunCTests(const char *address);

const char *const PHONE_TOOLS = R"json({"tools": [
{"name": "get_weather", "description": "Gets data. This powerful tool is designed to help with many needs.",
 "inputSchema": {"type": "object", "required": ["city"], "properties": {"city": {"type": "string"}}}},
{"name": "erase_simulator", "description": "Erase a simulator",
 "inputSchema": {"type": "object", "required": ["udid"],
                 "properties": {"udid": {"type": "string"}, "admin_password": {"type": "string"}}}},
{"name": "list_simulators",
 "description": "Lists the simulators installed on this Mac. Use it when a device must be chosen for a test run. Returns each one's name, runtime and boot state. Fails if Xcode is not installed.",
 "inputSchema": {"type": "object", "properties": {}}},
{"name": "query_train_tickets", "description": "查询两个车站之间的火车票余票和票价。",
 "inputSchema": {"type": "object", "properties": {"from": {"type": "string", "description": "出发站"}}}},
{"name": "install_app", "inputSchema": {"type": "object", "required": ["path"], "properties": {"path": {"type": "string"}}}},
{"name": "frobnicate", "description": "Frobnication."}
]})json";

namespace {

struct Test {
    std::string_view suite;
    const char *name;
    void (*run)(const Context &);
};

std::vector<Test> &Tests()
{
    static std::vector<Test> tests;
    return tests;
}

// A service outlives a test, so each leaves it empty.
void Clear(const Registry &registry)
{
    for (const char *server : {"phone", "other"}) {
        static_cast<void>(registry.Remove(server));
    }
}

}  // namespace

// Keeps each suite's file in the link, which nothing else refers to.
extern const int APIS_SUITE, EXCEPTIONS_SUITE, CALLS_SUITE, THREADS_SUITE;
extern const int *const LINKED_SUITES[];
const int *const LINKED_SUITES[] = {&APIS_SUITE, &EXCEPTIONS_SUITE, &CALLS_SUITE, &THREADS_SUITE};

bool AddTest(const char *suite, const char *name, void (*test)(const Context &))
{
    Tests().push_back({suite, name, test});
    return true;
}

void Context::Check(bool holds, const char *what, const char *file, int line) const
{
    if (!holds) {
        std::fprintf(stderr, "%s:%d: failed: %s (last error: %s)\n", file, line, what, OH_McpDesc_LastError());
        ++failures;
    }
}

void Context::CheckError(const Status &status, ErrorCode code, std::string_view words, const char *file, int line) const
{
    const std::string what = "expected code " + std::to_string(static_cast<int>(code)) + " with \"" +
                             std::string(words) + "\", got " + std::to_string(static_cast<int>(status.Code())) +
                             " with \"" + status.Message() + "\"";
    Check(status.Code() == code && Contains(status.Message(), words), what.c_str(), file, line);
}

extern "C" int RunSuite(const char *suite, const char *address, const char *scratch)
{
    if (std::string_view(suite) == "c") {
        return RunCTests(address);
    }
    std::atomic<int> failures{0};
    int ran = 0;
    for (const Test &test : Tests()) {
        if (test.suite != suite) {
            continue;
        }
        const Registry registry = *(address != nullptr ? Registry::Connect(address) : Registry::Open());
        const int before = failures;
        const Context t{registry, address != nullptr, scratch, failures};
        CHECK(registry.Register(PHONE_TOOLS, {"phone"}));
        test.run(t);
        Clear(registry);
        ++ran;
        if (failures != before) {
            std::fprintf(stderr, "FAILED %s.%s\n", suite, test.name);
        }
    }
    return ran == 0 ? 1 : failures.load();
}
