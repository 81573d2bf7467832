package dev.loam.engine.process;

import java.util.Optional;
import java.util.stream.Stream;

/** System calls by their numbers on x86_64 and on aarch64, which lacks some of the older ones. */
enum Syscall {
    ADD_KEY(248, 217),
    BPF(321, 280),
    CAPSET(126, 91),
    CHMOD(90, -1),
    CHOWN(92, -1),
    CLONE(56, 220),
    CLONE3(435, 435),
    CLOSE(3, 57),
    FCHMOD(91, 52),
    FCHMODAT(268, 53),
    FCHOWN(93, 55),
    FCHOWNAT(260, 54),
    FCNTL(72, 25),
    FREMOVEXATTR(199, 16),
    FSETXATTR(190, 7),
    FUTIMESAT(261, -1),
    GETGID(104, 176),
    GETSID(124, 156),
    GETTID(186, 178),
    GETUID(102, 174),
    IOCTL(16, 29),
    IOPRIO_SET(251, 30),
    IO_URING_SETUP(425, 425),
    KEYCTL(250, 219),
    KILL(62, 129),
    LANDLOCK_ADD_RULE(445, 445),
    LANDLOCK_CREATE_RULESET(444, 444),
    LANDLOCK_RESTRICT_SELF(446, 446),
    LCHOWN(94, -1),
    LREMOVEXATTR(198, 15),
    LSETXATTR(189, 6),
    MQ_OPEN(240, 180),
    MQ_UNLINK(241, 181),
    MSGCTL(71, 187),
    MSGGET(68, 186),
    MSGRCV(70, 188),
    MSGSND(69, 189),
    OPEN(2, -1),
    OPENAT(257, 56),
    OPENAT2(437, 437),
    PERF_EVENT_OPEN(298, 241),
    PIDFD_GETFD(438, 438),
    PIDFD_OPEN(434, 434),
    CLOSE_RANGE(436, 436),
    PIDFD_SEND_SIGNAL(424, 424),
    PIPE2(293, 59),
    PPOLL(271, 73),
    PRCTL(157, 167),
    PREAD64(17, 67),
    PRLIMIT64(302, 261),
    PROCESS_VM_READV(310, 270),
    PROCESS_VM_WRITEV(311, 271),
    PTRACE(101, 117),
    READ(0, 63),
    REMOVEXATTR(197, 14),
    REQUEST_KEY(249, 218),
    RT_SIGQUEUEINFO(129, 138),
    RT_TGSIGQUEUEINFO(297, 240),
    SCHED_SETAFFINITY(203, 122),
    SCHED_SETATTR(314, 274),
    SCHED_SETPARAM(142, 118),
    SCHED_SETSCHEDULER(144, 119),
    SECCOMP(317, 277),
    SEMCTL(66, 191),
    SEMGET(64, 190),
    SEMOP(65, 193),
    SEMTIMEDOP(220, 192),
    SETNS(308, 268),
    SETPGID(109, 154),
    SETPRIORITY(141, 140),
    SETSID(112, 157),
    SETXATTR(188, 5),
    SHMAT(30, 196),
    SHMCTL(31, 195),
    SHMGET(29, 194),
    TGKILL(234, 131),
    TKILL(200, 130),
    TRUNCATE(76, 45),
    UNSHARE(272, 97),
    USERFAULTFD(323, 282),
    UTIME(132, -1),
    UTIMENSAT(280, 88),
    UTIMES(235, -1),
    WAIT4(61, 260);

    static final boolean ON_ARM = System.getProperty("os.arch").equals("aarch64");

    private final int onIntel;
    private final int onArm;

    Syscall(int onIntel, int onArm) {
        this.onIntel = onIntel;
        this.onArm = onArm;
    }

    /** Negative if this architecture has no such call. */
    int number() {
        return ON_ARM ? onArm : onIntel;
    }

    static Optional<Syscall> numbered(int number) {
        return Stream.of(values()).filter(call -> call.number() == number).findFirst();
    }
}
