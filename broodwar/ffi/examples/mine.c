/* Mines in a practice game, and prints the income. In a bot, the game takes the practice's place.
 *
 *     mine [BASE [TECHNIQUE [WORKERS [FRAMES [INDEX-OF-THE-BASE-IN-A-MAP]]]]]
 */
#include <stdio.h>
#include <stdlib.h>

#include "tempi.h"

#define ROOM 512

#define CHECK(call)                                      \
    if ((call) != TEMPI_OK) {                            \
        fprintf(stderr, "%s\n", tempi_last_error());     \
        goto done;                                       \
    }

int main(int argc, char **argv) {
    const char *base = argc > 1 ? argv[1] : "python_start1";
    const char *technique = argc > 2 ? argv[2] : "tempi";
    const int frames = argc > 4 ? atoi(argv[4]) : 3000;
    const TempiPracticeSetup setup = {
        .size = sizeof setup,
        .base = argc > 5 ? atoi(argv[5]) : 0,
        .race = TEMPI_TERRAN,
        .workers = argc > 3 ? atoi(argv[3]) : 9,
        .latency = 2,
        .seed = 1,
    };
    static TempiUnit units[ROOM] = {{.size = sizeof(TempiUnit)}};
    TempiFrame frame = {.size = sizeof frame};
    TempiPractice *game = NULL;
    TempiManager *manager = NULL;
    uint32_t width, height, unit_count, command_count;
    const uint8_t *walkable, *ground_height;
    int32_t forecast = 0;
    int outcome = EXIT_FAILURE;

    CHECK(tempi_practice_new(base, &setup, &game));
    CHECK(tempi_practice_map(game, &width, &height, &walkable, &ground_height));
    CHECK(tempi_manager_new(technique, width, height, walkable, 16 * width * height, ground_height,
                            width * height, &manager));

    for (;;) {
        CHECK(tempi_practice_observe(game, &frame, units, ROOM, &unit_count));
        if (frame.frame >= frames) break;

        CHECK(tempi_manager_step(manager, &frame, units, unit_count, &command_count));
        for (uint32_t i = 0; i < command_count; i++) {
            TempiCommand command = {.size = sizeof command};
            CHECK(tempi_manager_command(manager, i, &command));
            CHECK(tempi_practice_send(game, &command));
        }
        if (frame.frame == frames / 2) CHECK(tempi_manager_bank_at(manager, frames, &forecast));
        CHECK(tempi_practice_advance(game));
    }
    printf("minerals %d\nforecast %d\n", (int)frame.minerals, (int)forecast);
    outcome = EXIT_SUCCESS;

done:
    tempi_manager_free(manager);
    tempi_practice_free(game);
    return outcome;
}
