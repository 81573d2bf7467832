package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.files.Folder;
import dev.loam.engine.function.Functions;
import dev.loam.engine.value.Value;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The built-in functions, and values under {@code local}. */
public final class LocalsScope implements Scope {
    private final Map<String, Value> locals;
    private final Cancellation cancellation = new Cancellation();
    private final Functions functions;

    public LocalsScope(Path directory, Map<String, Value> locals) {
        this.locals = locals;
        this.functions = new Functions(new Functions.Context(
                Folder.unconfined(directory.toAbsolutePath()),
                false,
                Optional.empty(),
                Optional.empty(),
                cancellation));
    }

    public LocalsScope(Map<String, Value> locals) {
        this(Path.of("src/test/resources/expressions"), locals);
    }

    public Value evaluate(String expression) {
        return Evaluator.evaluate(Hcl.parseExpression(new SourceFile("test.tf", expression)), this);
    }

    @Override
    public Resolved resolve(Expression.Traversal traversal) {
        String name =
                !traversal.steps().isEmpty() && traversal.steps().getFirst() instanceof Expression.Step.Attribute step
                        ? step.name()
                        : "";
        if (!traversal.root().equals("local") || !locals.containsKey(name)) {
            throw Diagnostic.error(traversal.range(), "Invalid reference", "").exception();
        }
        return new Resolved(locals.get(name), 1);
    }

    @Override
    public HclFunction function(Expression.Call call) {
        return functions.find(call, this);
    }

    @Override
    public Cancellation cancellation() {
        return cancellation;
    }
}
