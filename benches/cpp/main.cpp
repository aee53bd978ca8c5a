#include <map>

#include "driver.h"

int main(int count, char** arguments) {
    const std::map<std::string, void (*)(const Folder&)> tasks = {
        {"bake", bake}, {"load", load}, {"paths", paths}, {"rays", rays}, {"crowd", crowd}, {"obstacles", obstacles}};
    if (count != 3 || !tasks.count(arguments[1])) {
        fputs("usage: DRIVER TASK FOLDER\n", stderr);
        return 2;
    }
    tasks.at(arguments[1])(arguments[2]);
}
