package dev.loam.engine.process;

import static dev.loam.engine.process.Syscall.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The seccomp program that closes what Landlock leaves open. What it cannot judge from numbers goes to the {@link Supervisor}. */
final class SyscallFilter {
    private static final int ALLOW = 0x7fff0000;
    private static final int ASK_SUPERVISOR = 0x7fc00000;
    private static final int FAIL = 0x00050000;
    private static final int DENY = FAIL | Linux.EPERM;
    /** Programs fall back to an older way when a call is missing. */
    private static final int MISSING = FAIL | Linux.ENOSYS;

    private static final int LOAD = 0x20;
    private static final int AND = 0x54;
    private static final int IF_EQUAL = 0x15;
    private static final int IF_ABOVE = 0x25;
    private static final int IF_ANY_BIT = 0x45;
    private static final int RETURN = 0x06;

    private static final int ARCHITECTURE = ON_ARM ? 0xC00000B7 : 0xC000003E;
    private static final int NAMESPACES_OR_PARENT = 0x7E028000;
    private static final int O_TRUNC = 0x200;
    private static final int SIGURG = 23;
    private static final int NEW_LISTENER = 8;
    private static final int[] SIGNAL_OWNER_COMMANDS = {8, 15};
    /** Setting a socket's signal owner, and a file's flags, version, verity or encryption. */
    private static final int[] FORBIDDEN_IOCTLS = {
        0x8901, 0x8902, 0x40086602, 0x401c5820, 0x40087602, 0x40086604, 0x40806685, 0x800c6613
    };

    /** Gives the verdict if the comparison of an argument's low half comes out as stated. */
    private record Test(int argument, int mask, int comparison, int operand, boolean outcome, int verdict) {}

    private final List<Long> program = new ArrayList<>();

    private SyscallFilter() {}

    /** @param launcher the id of Loam's thread that starts the child, which shares its Landlock domain for a moment */
    static long[] program(int abi, int launcher) {
        SyscallFilter filter = new SyscallFilter();
        filter.knownCallsOnly();
        filter.otherProcesses();
        filter.signals(abi, launcher);
        filter.fileAttributes();
        if (abi < Landlock.ABI_WITH_TRUNCATION) {
            filter.truncation();
        }
        filter.emit(RETURN, 0, 0, ALLOW);
        return filter.program.stream().mapToLong(Long::longValue).toArray();
    }

    /** Newer calls, and those of 32-bit programs, would be other ways to do what is forbidden below. */
    private void knownCallsOnly() {
        emit(LOAD, 0, 0, 4);
        emit(IF_EQUAL, 1, 0, ARCHITECTURE);
        emit(RETURN, 0, 0, MISSING);
        emit(LOAD, 0, 0, 0);
        emit(IF_ABOVE, 0, 1, LANDLOCK_RESTRICT_SELF.number());
        emit(RETURN, 0, 0, MISSING);
        always(MISSING, CLONE3, IO_URING_SETUP);
        always(DENY, BPF, PERF_EVENT_OPEN, USERFAULTFD, UNSHARE, SETNS);
        judge(CLONE, ALLOW, anyBit(0, NAMESPACES_OR_PARENT));
        judge(SECCOMP, ALLOW, anyBit(1, NEW_LISTENER));
    }

    private void otherProcesses() {
        always(ASK_SUPERVISOR, SETSID, SETPGID);
        always(DENY, PTRACE, PROCESS_VM_READV, PROCESS_VM_WRITEV);
        always(MISSING, PIDFD_OPEN, PIDFD_GETFD, PIDFD_SEND_SIGNAL);
        // These are shared by all processes of one user, and outlive them.
        always(MISSING, ADD_KEY, REQUEST_KEY, KEYCTL, MQ_OPEN, MQ_UNLINK, MSGCTL, MSGGET, MSGRCV, MSGSND);
        always(MISSING, SEMCTL, SEMGET, SEMOP, SEMTIMEDOP, SHMAT, SHMCTL, SHMGET);
        for (Syscall call : List.of(PRLIMIT64, SCHED_SETAFFINITY, SCHED_SETATTR, SCHED_SETPARAM, SCHED_SETSCHEDULER)) {
            judge(call, ALLOW, unless(0, 0));
        }
        judge(SETPRIORITY, ALLOW, unless(0, 0), unless(1, 0));
        judge(IOPRIO_SET, ALLOW, unless(0, 1), unless(1, 0));
    }

    private void signals(int abi, int launcher) {
        judge(FCNTL, ALLOW, anyOf(1, SIGNAL_OWNER_COMMANDS));
        judge(IOCTL, ALLOW, anyOf(1, FORBIDDEN_IOCTLS));
        int otherwise = abi >= Landlock.ABI_WITH_SCOPES ? ALLOW : ASK_SUPERVISOR;
        for (Syscall call : List.of(KILL, TKILL, RT_SIGQUEUEINFO)) {
            judge(call, otherwise, when(0, launcher, DENY));
        }
        judge(RT_TGSIGQUEUEINFO, otherwise, when(1, launcher, DENY));
        // Go sends itself this harmless signal all the time.
        judge(TGKILL, otherwise, when(1, launcher, DENY), when(2, SIGURG, ALLOW));
    }

    private void fileAttributes() {
        always(ASK_SUPERVISOR, CHMOD, FCHMOD, FCHMODAT, UTIMENSAT, CHOWN, LCHOWN, FCHOWN, FCHOWNAT);
        always(MISSING, UTIME, UTIMES, FUTIMESAT);
        always(FAIL | Linux.EOPNOTSUPP, SETXATTR, LSETXATTR, FSETXATTR, REMOVEXATTR, LREMOVEXATTR, FREMOVEXATTR);
    }

    /** An old Landlock sees truncation only where the file is also opened for writing. */
    private void truncation() {
        always(DENY, TRUNCATE);
        always(MISSING, OPENAT2);
        judge(OPEN, ALLOW, truncatesWithAccessMode(1, 0), truncatesWithAccessMode(1, 3));
        judge(OPENAT, ALLOW, truncatesWithAccessMode(2, 0), truncatesWithAccessMode(2, 3));
    }

    private static Test truncatesWithAccessMode(int argument, int mode) {
        return new Test(argument, O_TRUNC | 3, IF_EQUAL, O_TRUNC | mode, true, FAIL | Linux.EACCES);
    }

    private static Test when(int argument, int value, int verdict) {
        return new Test(argument, -1, IF_EQUAL, value, true, verdict);
    }

    private static Test unless(int argument, int value) {
        return new Test(argument, -1, IF_EQUAL, value, false, DENY);
    }

    private static Test anyBit(int argument, int bits) {
        return new Test(argument, -1, IF_ANY_BIT, bits, true, DENY);
    }

    private static Test[] anyOf(int argument, int[] values) {
        return Arrays.stream(values)
                .mapToObj(value -> when(argument, value, DENY))
                .toArray(Test[]::new);
    }

    private void always(int verdict, Syscall... calls) {
        for (Syscall call : calls) {
            judge(call, verdict);
        }
    }

    private void judge(Syscall call, int otherwise, Test... tests) {
        if (call.number() < 0) {
            return;
        }
        emit(IF_EQUAL, 0, 4 * tests.length + 1, call.number());
        for (Test test : tests) {
            emit(LOAD, 0, 0, 16 + 8 * test.argument());
            emit(AND, 0, 0, test.mask());
            emit(test.comparison(), test.outcome() ? 0 : 1, test.outcome() ? 1 : 0, test.operand());
            emit(RETURN, 0, 0, test.verdict());
        }
        emit(RETURN, 0, 0, otherwise);
    }

    private void emit(int operation, int skipIfTrue, int skipIfFalse, int operand) {
        program.add(operation | (long) skipIfTrue << 16 | (long) skipIfFalse << 24 | (long) operand << 32);
    }
}
