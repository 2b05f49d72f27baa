/* Each cycle finds the pose from the leg sensors, and the forces that hold it. */
#include <math.h>
#include <stdio.h>
#include <strutwork/strutwork.h>

static void read_sensors(int cycle, double legs[6]) {
  for (int i = 0; i < 6; ++i) legs[i] = 1.5 + 0.02 * sin(0.002 * cycle * (i + 1));
}

int main(void) {
  strutwork_robot* hexapod = strutwork_load_example("tran-vu");
  if (!hexapod) {
    fprintf(stderr, "%s\n", strutwork_error());
    return 1;
  }
  strutwork_status status = STRUTWORK_OK;
  double legs[6], pose[7], forces[6] = {0};
  for (int cycle = 0; cycle < 1000 && status == STRUTWORK_OK; ++cycle) { /* Nothing allocates. */
    read_sensors(cycle, legs);
    status = strutwork_track_fk(hexapod, legs, pose);
    if (status == STRUTWORK_OK)
      status = strutwork_dynamics(hexapod, pose, NULL, NULL, NULL, forces);
  }
  printf("%s: leg 1 holds %.1f N\n", strutwork_status_name(status), forces[0]);

  strutwork_free(hexapod);
  return status == STRUTWORK_OK && forces[0] > 0 ? 0 : 1;
}
