package dev.loam.engine.config;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import java.util.Optional;

/** The rules for provider blocks, for references to them, and for passing them into modules. */
final class ProviderChecks {
    private final ModuleDefinition module;
    private final Diagnostics diagnostics;

    ProviderChecks(ModuleDefinition module, Diagnostics diagnostics) {
        this.module = module;
        this.diagnostics = diagnostics;
    }

    void checkInstances(EarlyScope scope) {
        module.providers()
                .values()
                .forEach(provider -> provider.forEach()
                        .ifPresent(forEach -> diagnostics.attempt(() -> {
                            if (!givesKeys(scope.evaluatePlain(forEach, "the keys of provider instances"))) {
                                diagnostics.error(
                                        forEach.range(),
                                        "Invalid for_each argument",
                                        "It must be a map, or a set of strings that are known and not null. Use toset for a list.");
                            }
                        })));
        module.resources().values().forEach(resource -> checkReference(resource.provider(), resource.repetition()));
        module.calls()
                .values()
                .forEach(call ->
                        call.providers().values().forEach(reference -> checkReference(reference, call.repetition())));
    }

    private static boolean givesKeys(Value value) {
        return value instanceof Mapping
                || (value instanceof SetValue set && set.elements().stream().allMatch(StringValue.class::isInstance));
    }

    private void checkReference(ProviderReference reference, Repetition user) {
        Optional<Expression> forEach =
                Optional.ofNullable(module.providers().get(reference.name())).flatMap(ProviderDeclaration::forEach);
        if (forEach.isPresent() != reference.key().isPresent()) {
            diagnostics.error(
                    reference.range(),
                    "Invalid provider configuration reference",
                    forEach.isPresent()
                            ? reference.name() + " has for_each, so one instance must be chosen: " + reference.name()
                                    + "[key]."
                            : reference.name()
                                    + " is no provider block with for_each in this module, so it takes no key.");
        } else if (forEach.isPresent()
                && user instanceof Repetition.ForEach(Expression own)
                && Expressions.alike(own, forEach.get())
                && !Expressions.traversals(own).isEmpty()) {
            diagnostics.add(Diagnostic.warning(
                    own.range(),
                    "Provider configuration for_each matches that of its user",
                    "Removing an element would remove the instance of " + reference.name()
                            + " together with the objects that need it to be destroyed."
                            + " A Stack then uses the settings that it remembers, unless they were ephemeral."
                            + " Anywhere else, let this for_each leave out elements that the provider still has."));
        }
    }

    /** @param restrictedBy the nearest call above with count, for_each, enabled or depends_on */
    void checkCall(ModuleCall call, ModuleDefinition caller, Optional<ModuleCall> restrictedBy) {
        for (ProviderDeclaration provider : module.providers().values()) {
            ProviderReference passed = call.providers().get(provider.name());
            if (!isConfigured(provider.name())) {
                diagnostics.add(Diagnostic.warning(
                        provider.range(),
                        "Redundant empty provider block",
                        "Declare " + provider.name() + " in required_providers instead."));
            } else if (passed != null) {
                diagnostics.error(
                        passed.range(),
                        "Cannot override provider configuration",
                        "The module configures " + provider.name() + " itself, at " + provider.range() + ".");
            } else {
                restrictedBy.ifPresent(restricted -> diagnostics.error(
                        restricted.range(),
                        "Module is incompatible with count, for_each, enabled and depends_on",
                        "It configures a provider of its own, at " + provider.range()
                                + ". Pass that one in with the providers argument."));
            }
        }
        module.requiredProviders()
                .forEach((localName, requirement) -> requirement.configurationAliases().stream()
                        .map(alias -> new ProviderName(localName, Optional.of(alias)))
                        .filter(name -> !isConfigured(name) && !call.providers().containsKey(name))
                        .forEach(name -> diagnostics.error(
                                call.range(),
                                "Missing required provider configuration",
                                "The module needs " + name + ". Add it to the providers argument.")));
        call.providers().forEach((name, passed) -> checkPassed(name, passed, caller));
    }

    private void checkPassed(ProviderName name, ProviderReference passed, ModuleDefinition caller) {
        ProviderSource expected = module.providerSource(name.localName());
        ProviderSource given = caller.providerSource(passed.name().localName());
        ProviderRequirement requirement = module.requiredProviders().get(name.localName());
        boolean declared = module.providers().containsKey(name)
                || (requirement != null
                        && name.alias()
                                .map(requirement.configurationAliases()::contains)
                                .orElse(true));
        if (!declared) {
            Diagnostic undefined = Diagnostic.error(
                    passed.range(),
                    "Reference to undefined provider",
                    "The module does not declare " + name + " in its required_providers"
                            + (name.alias().isPresent() ? ", under configuration_aliases." : "."));
            boolean guessable = expected.host().equals(ProviderSource.DEFAULT_HOST)
                    && expected.namespace().equals("hashicorp");
            diagnostics.add(guessable ? undefined.asWarning() : undefined);
        }
        if (!expected.equals(given)) {
            diagnostics.error(
                    passed.range(),
                    "Provider type mismatch",
                    "In the module, " + name + " is " + expected + ", but " + passed.name() + " here is " + given
                            + ". Make their required_providers agree.");
        }
    }

    private boolean isConfigured(ProviderName name) {
        ProviderDeclaration provider = module.providers().get(name);
        return provider != null && (!provider.isEmpty() || provider.version().isPresent());
    }
}
