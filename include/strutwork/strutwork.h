/* The real-time calls of strutwork, for C and for anything that can call C.
 *
 * All numbers are in SI units and radians. A pose is 7 numbers: x, y, z, qw, qx, qy, qz. A
 * velocity, acceleration or wrench is 6, in base axes: the linear part, then the angular part.
 * Joint arrays hold strutwork_joint_count() numbers.
 *
 * No call throws. Those that return a status take no lock, allocate nothing and have an iteration
 * bound, and write their answer only if the status is STRUTWORK_OK or STRUTWORK_OUT_OF_RANGE, or if
 * strutwork_suspect() names a joint.
 */
#ifndef STRUTWORK_STRUTWORK_H
#define STRUTWORK_STRUTWORK_H

#ifdef __cplusplus
#define STRUTWORK_NOEXCEPT noexcept
extern "C" {
#else
#define STRUTWORK_NOEXCEPT
#endif

/* A robot, and the state of one motion. Give each thread its own. */
typedef struct strutwork_robot strutwork_robot;

typedef enum strutwork_status {
  STRUTWORK_OK = 0,             /* The answer was checked against the model. */
  STRUTWORK_OUT_OF_RANGE = 1,   /* Solved, but past a limit. */
  STRUTWORK_UNREACHABLE = 2,    /* No solution, or none that a motion from the start reaches. */
  STRUTWORK_SINGULAR = 3,       /* At or across a singularity. */
  STRUTWORK_NO_CONVERGENCE = 4, /* The solver gave up; a solution may exist. */
  STRUTWORK_INCONSISTENT = 5,   /* Redundant legs disagree. */
  STRUTWORK_BAD_INPUT = 6       /* NULL, not a number, or a call that this robot does not have. */
} strutwork_status;

/* How much of a target's orientation an arm's tool must take. */
typedef enum strutwork_aim {
  STRUTWORK_AIM_NONE = 0,
  STRUTWORK_AIM_DIRECTION = 1, /* That of its z axis. */
  STRUTWORK_AIM_ORIENTATION = 2
} strutwork_aim;

/* Loading. These allocate. They return NULL on failure, and strutwork_error() says why. */

/* Reads a robot file or a URDF. `base` and `tip` choose a URDF's chain, and may be NULL. */
strutwork_robot* strutwork_load(const char* path, const char* base,
                                const char* tip) STRUTWORK_NOEXCEPT;
/* The same from a file's text, for a controller with no files. */
strutwork_robot* strutwork_load_text(const char* text, const char* base,
                                     const char* tip) STRUTWORK_NOEXCEPT;
strutwork_robot* strutwork_load_example(const char* name) STRUTWORK_NOEXCEPT;
void strutwork_free(strutwork_robot* robot) STRUTWORK_NOEXCEPT;

/* Why this thread's last load or set-up call failed. It is valid until the next such call. */
const char* strutwork_error(void) STRUTWORK_NOEXCEPT;

/* Set-up. These may allocate. They return 0, or -1 on failure with nothing changed. */

/* Starts the motion again, from a platform's or a mechanism's pose. A platform with no home needs
 * it before any fk, and then solves from there. */
int strutwork_start_at_pose(strutwork_robot* robot, const double* pose) STRUTWORK_NOEXCEPT;
/* Starts the motion again, from joint values. */
int strutwork_start_at_joints(strutwork_robot* robot, const double* q) STRUTWORK_NOEXCEPT;
/* Sets an arm's task, at first the whole pose. Its motion goes on from where it is. */
int strutwork_set_aim(strutwork_robot* robot, int aim) STRUTWORK_NOEXCEPT;

int strutwork_joint_count(const strutwork_robot* robot) STRUTWORK_NOEXCEPT;

/* Samples that stand alone: each is solved from home. */
strutwork_status strutwork_fk(strutwork_robot* robot, const double* q,
                              double* pose) STRUTWORK_NOEXCEPT;
strutwork_status strutwork_ik(strutwork_robot* robot, const double* pose,
                              double* q) STRUTWORK_NOEXCEPT;

/* Samples of a motion: each continues from the last solved one, on the same branch. */
strutwork_status strutwork_track_fk(strutwork_robot* robot, const double* q,
                                    double* pose) STRUTWORK_NOEXCEPT;
strutwork_status strutwork_track_ik(strutwork_robot* robot, const double* pose,
                                    double* q) STRUTWORK_NOEXCEPT;

/* The drive forces for the next sample of a platform's or a mechanism's motion. `wrench` is what
 * the surroundings apply. It and the rates may be NULL for 0. */
strutwork_status strutwork_dynamics(strutwork_robot* robot, const double* pose,
                                    const double* velocity, const double* acceleration,
                                    const double* wrench, double* tau) STRUTWORK_NOEXCEPT;
/* The same from the joints of an arm or a mechanism. */
strutwork_status strutwork_joint_dynamics(strutwork_robot* robot, const double* q, const double* qd,
                                          const double* qdd, const double* wrench,
                                          double* tau) STRUTWORK_NOEXCEPT;

/* About the last call that returned a status. */
double strutwork_residual(const strutwork_robot* robot) STRUTWORK_NOEXCEPT; /* In metres. */
int strutwork_iterations(const strutwork_robot* robot) STRUTWORK_NOEXCEPT;
/* The index of the joint whose reading was found faulty and left out, or -1. */
int strutwork_suspect(const strutwork_robot* robot) STRUTWORK_NOEXCEPT;

/* Such as "out_of_range", as tables write it. */
const char* strutwork_status_name(int status) STRUTWORK_NOEXCEPT;

/* A pose to and from x, y, z and three angles, as in the columns of the robot's tables: rx, ry, rz,
 * or e1, e2, e3 for an order such as ZYZ. They allocate nothing, and return 0, or -1 for NULL. */
int strutwork_pose_from_angles(const strutwork_robot* robot, const double* coordinates,
                               double* pose) STRUTWORK_NOEXCEPT;
int strutwork_pose_to_angles(const strutwork_robot* robot, const double* pose,
                             double* coordinates) STRUTWORK_NOEXCEPT;

#ifdef __cplusplus
}
#endif

#endif
