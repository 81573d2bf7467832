package dev.loam.engine.eval;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.analysis.ProviderFunction;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.function.Functions;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.value.Meter;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Weights;
import java.util.Map;

/** Finds the functions that providers offer. */
record ProviderFunctions(RunContext context, Phase phase, ProviderPool pool) {
    HclFunction find(Expression.Call call, ModulePath module) {
        ProviderFunction function = context.graph().providerFunction(call, module);
        Map<String, FunctionSignature> declared =
                context.providers().schema(function.source()).functions();
        if (phase == Phase.VALIDATE && !declared.containsKey(function.name())) {
            // A provider may offer more functions once it is configured.
            return (HclFunction.Eager) _ -> Value.UNKNOWN;
        }
        Provider provider = function.block()
                .filter(_ -> phase != Phase.VALIDATE)
                .map(block -> pool.get(block.instance(InstanceKey.NONE)))
                .orElseGet(() -> pool.unconfigured(function.source()));
        Map<String, FunctionSignature> offered =
                declared.containsKey(function.name()) ? declared : provider.functions();
        FunctionSignature signature = offered.get(function.name());
        if (signature == null) {
            throw Diagnostic.error(
                            call.range(),
                            "Function not found in provider",
                            "The provider %s has no function \"%s\".%s"
                                    .formatted(
                                            function.source(),
                                            function.name(),
                                            Suggestion.didYouMean(function.name(), offered.keySet())))
                    .exception();
        }
        HclFunction.Eager external =
                Functions.external(signature, arguments -> provider.call(function.name(), signature, arguments));
        return (HclFunction.Eager) arguments -> {
            Meter.foresee(arguments.stream().mapToLong(Weights::of).sum() * 2);
            arguments.forEach(context.hidden());
            return external.call(arguments);
        };
    }
}
