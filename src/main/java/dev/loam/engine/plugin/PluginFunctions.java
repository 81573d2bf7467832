package dev.loam.engine.plugin;

import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.plugin.wire.Wire;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The functions of one provider process. */
final class PluginFunctions {
    private final Connection connection;
    private final Map<String, FunctionSignature> declared;
    private volatile @Nullable Map<String, FunctionSignature> offered;

    PluginFunctions(Connection connection, Map<String, FunctionSignature> declared) {
        this.connection = connection;
        this.declared = declared;
    }

    /** Those of the schema, and those that came with the configuration. Ask only once it is configured. */
    Map<String, FunctionSignature> offered() {
        Map<String, FunctionSignature> known = offered;
        if (known == null) {
            known = ask();
            offered = known;
        }
        return known;
    }

    private Map<String, FunctionSignature> ask() {
        try {
            Map<String, FunctionSignature> all = new TreeMap<>(declared);
            all.putAll(SchemaDecoder.functions(
                    Wire.EntriesReply.parseFrom(connection.call(Call.FUNCTIONS, Connection.NO_REQUEST))
                            .getEntriesList()));
            return Collections.unmodifiableMap(all);
        } catch (CallFailure | IOException noMore) {
            return declared;
        }
    }

    Value call(String name, FunctionSignature signature, List<Value> arguments) {
        Wire.FunctionRequest.Builder request = Wire.FunctionRequest.newBuilder().setName(name);
        for (int at = 0; at < arguments.size(); at++) {
            FunctionSignature.Parameter parameter = at < signature.parameters().size()
                    ? signature.parameters().get(at)
                    : signature.variadic().orElseThrow(() -> new ValueException("too many arguments"));
            Value argument = arguments.get(at);
            if (argument.isNull() && !parameter.allowsNull()) {
                throw new HclFunction.ArgumentException(at, "argument must not be null");
            }
            if (!argument.isWhollyKnown() && !parameter.allowsUnknown()) {
                return Value.unknown(signature.result());
            }
            request.addArguments(Messages.encode(argument, parameter.type()));
        }
        Wire.FunctionReply reply;
        try {
            reply = connection.call(Call.CALL_FUNCTION, request.build(), Wire.FunctionReply.parser());
        } catch (CallFailure failure) {
            throw new ValueException(failure.diagnostic().detail());
        }
        if (reply.hasFailure()) {
            Wire.FunctionReply.Failure failure = reply.getFailure();
            throw failure.hasArgument() && failure.getArgument() >= 0 && failure.getArgument() < arguments.size()
                    ? new HclFunction.ArgumentException((int) failure.getArgument(), failure.getText())
                    : new ValueException(failure.getText());
        }
        return Messages.decode(reply.getValue(), signature.result());
    }
}
