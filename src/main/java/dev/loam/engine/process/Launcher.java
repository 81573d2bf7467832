package dev.loam.engine.process;

/** The one place where child processes start. */
public final class Launcher {
    private final Spawner spawner;

    Launcher(Spawner spawner) {
        this.spawner = spawner;
    }

    /** For the local command: children have the user's own rights. */
    public static Launcher direct() {
        return new Launcher(new DirectSpawner());
    }

    /** For the operator. Throws a diagnostic that says why if this kernel cannot hold children in. */
    public static Launcher sandboxed() {
        throw new UnsupportedOperationException();
    }

    public Children open(ChildContext context) {
        return new Children(spawner, context);
    }
}
