// Counts distinct pages, the slow way.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unordered_set>
#include <vector>

static std::vector<std::string> seen;

__attribute__((noinline)) static void visit_all(int n) {
    for (int i = 0; i < n; i++) {
        std::string page = "/page/" + std::to_string(10000 + i * 7 % 1500);
        if (std::find(seen.begin(), seen.end(), page) == seen.end())
            seen.push_back(page);
    }
}

int main(int argc, char **argv) {
    visit_all(argc > 1 ? atoi(argv[1]) : 10);
    printf("%zu pages\n", seen.size());
}
