/* A hexapod's leg lengths from a pose, and the pose back from the lengths. */
#include <math.h>
#include <stdio.h>
#include <strutwork/strutwork.h>

int main(void) {
  strutwork_robot* hexapod = strutwork_load_example("tran-vu"); /* Or strutwork_load(). */
  if (!hexapod) {
    fprintf(stderr, "%s\n", strutwork_error());
    return 1;
  }
  const double coordinates[6] = {0.05, 0, 1.4, 0, 0, 0.1}; /* x, y, z, rx, ry, rz */
  double pose[7], legs[6] = {0}, found[7] = {0};
  strutwork_pose_from_angles(hexapod, coordinates, pose);

  strutwork_status status = strutwork_ik(hexapod, pose, legs);
  if (status == STRUTWORK_OK) status = strutwork_fk(hexapod, legs, found);
  printf("%s: leg 1 is %.4f m long at z = %.4f m\n", strutwork_status_name(status), legs[0],
         found[2]);

  strutwork_free(hexapod);
  return status == STRUTWORK_OK && fabs(found[2] - 1.4) < 1e-9 ? 0 : 1;
}
