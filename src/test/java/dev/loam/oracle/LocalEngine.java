package dev.loam.oracle;

import dev.loam.engine.config.VariableInput;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.files.Folder;
import dev.loam.engine.install.Limits;
import dev.loam.engine.process.ChildContext;
import dev.loam.engine.process.Launcher;
import dev.loam.engine.run.Engine;
import dev.loam.engine.run.Run;
import dev.loam.engine.run.RunInputs;
import dev.loam.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The engine in the tests' own process, with the providers of the test mirror. */
public final class LocalEngine {
    private static final Engine ENGINE = engine(false);

    private LocalEngine() {}

    /** @param shared as in the operator */
    public static Engine engine(boolean shared) {
        return new Engine(new Engine.Settings(
                Tools.PROJECT.resolve("target/test-data/engine"),
                Limits.DEFAULT,
                Optional.of(Tools.MIRROR.toString()),
                Launcher.direct(),
                shared,
                _ -> true,
                true));
    }

    public static Run open(Path folder) {
        return open(folder, List.of(), new Cancellation());
    }

    public static Run open(Path folder, List<VariableInput> variables, Cancellation cancellation) {
        return open(ENGINE, folder, variables, cancellation);
    }

    public static Run open(Engine engine, Path folder, List<VariableInput> variables, Cancellation cancellation) {
        ChildContext children = new ChildContext(folder, Tools.environment(), List.of(folder), List.of());
        return engine.open(new RunInputs(
                folder.toString(),
                Folder.unconfined(folder),
                children,
                "default",
                List.of(),
                variables,
                Map.of(),
                Map.of(),
                (_, _, _) -> Optional.empty(),
                10,
                _ -> {},
                cancellation));
    }
}
