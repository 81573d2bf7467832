package dev.loam.engine.address;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expression.Step;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.value.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads addresses. Each method throws a {@link DiagnosticException} for text that is not one. */
public final class Addresses {
    private Addresses() {}

    public static Target target(Expression.Traversal traversal) {
        return new Reader(traversal).target();
    }

    public static Target target(String text) {
        return reader(text).target();
    }

    /** The empty string is the root. */
    public static ModuleInstance moduleInstance(String text) {
        if (text.isEmpty()) {
            return ModuleInstance.ROOT;
        }
        Reader reader = reader(text);
        ModuleInstance module = reader.module();
        reader.end("A module's address is made of steps such as module.name or module.name[key].");
        return module;
    }

    public static ResourceInstance resourceInstance(String text) {
        Reader reader = reader(text);
        Target target = reader.target();
        Resource resource =
                target.resource().orElseThrow(() -> reader.invalid("It names a module, and a resource is needed."));
        return new ResourceInstance(target.module(), resource, target.key());
    }

    /** Instance keys, which old states have, are dropped. */
    public static ResourceBlock resourceBlock(String text) {
        return resourceInstance(text).block();
    }

    /** Also reads the form from before Terraform 0.13. */
    public static ProviderInstance providerInstance(String text) {
        return reader(text).provider();
    }

    private static Reader reader(String text) {
        try {
            if (Hcl.parseExpression(new SourceFile("address", text)) instanceof Expression.Traversal traversal) {
                return new Reader(traversal, text);
            }
        } catch (DiagnosticException failure) {
            throw notAnAddress(text);
        }
        throw notAnAddress(text);
    }

    private static DiagnosticException notAnAddress(String text) {
        return invalidText(
                text, "An address is made of names, dots and constant keys, as in module.net.aws_subnet.main[\"a\"].");
    }

    private static DiagnosticException invalidText(String text, String detail) {
        return Diagnostic.error("Invalid address", Text.quote(text) + " is not a valid address. " + detail)
                .exception();
    }

    private static final class Reader {
        private final Expression.Traversal traversal;
        private final @Nullable String text;

        /** The index of the next step; the root is -1. */
        private int next = -1;

        Reader(Expression.Traversal traversal) {
            this(traversal, null);
        }

        /** @param text what it was parsed from, if it has no place in a file */
        Reader(Expression.Traversal traversal, @Nullable String text) {
            this.traversal = traversal;
            this.text = text;
        }

        Target target() {
            ModuleInstance module = module();
            if (atEnd()) {
                return new Target(module, Optional.empty(), InstanceKey.NONE);
            }
            Resource.Mode mode = accept("data")
                    ? Resource.Mode.DATA
                    : accept("ephemeral") ? Resource.Mode.EPHEMERAL : Resource.Mode.MANAGED;
            String needed = "A resource's address needs a type and a name.";
            Resource resource = new Resource(mode, name(needed), name(needed));
            InstanceKey key = key();
            end("Only one instance key can follow the name of a resource.");
            return new Target(module, Optional.of(resource), key);
        }

        ModuleInstance module() {
            List<ModuleInstance.Step> steps = new ArrayList<>();
            while (accept("module")) {
                steps.add(new ModuleInstance.Step(name("The name of a module call must follow \"module\"."), key()));
            }
            return steps.isEmpty() ? ModuleInstance.ROOT : new ModuleInstance(List.copyOf(steps));
        }

        ProviderInstance provider() {
            String form = "A provider's address has the form provider[\"host/namespace/type\"].alias[\"key\"].";
            ModuleInstance module = module();
            if (module.steps().stream().anyMatch(step -> !step.key().equals(InstanceKey.NONE))) {
                throw invalid("The modules in a provider's address have no instance keys.");
            }
            if (!accept("provider")) {
                throw invalid(form);
            }
            ProviderSource source = switch (key()) {
                case InstanceKey.Name(String name) -> source(name).orElseThrow(() -> invalid(form));
                case InstanceKey.None _ -> ProviderSource.implied(name(form));
                case InstanceKey.Index _ -> throw invalid(form);
            };
            Optional<String> alias = atEnd() ? Optional.empty() : Optional.of(name(form));
            InstanceKey key = key();
            end(form);
            return new ProviderBlock(module.path(), source, alias).instance(key);
        }

        /** Terraform 0.13 wrote a dash for the namespace of a provider that it had not looked up yet. */
        private static Optional<ProviderSource> source(String name) {
            return ProviderSource.parse(name.replace("/-/", "/hashicorp/"));
        }

        void end(String detail) {
            if (!atEnd()) {
                throw invalid(detail);
            }
        }

        DiagnosticException invalid(String detail) {
            return text == null
                    ? Diagnostic.error(traversal.range(), "Invalid address", detail)
                            .exception()
                    : invalidText(text, detail);
        }

        private boolean atEnd() {
            return next == traversal.steps().size();
        }

        private @Nullable String peekName() {
            if (next < 0) {
                return traversal.root();
            }
            return !atEnd() && traversal.steps().get(next) instanceof Step.Attribute step ? step.name() : null;
        }

        private boolean accept(String keyword) {
            boolean found = keyword.equals(peekName());
            if (found) {
                next++;
            }
            return found;
        }

        private String name(String detail) {
            String name = peekName();
            if (name == null) {
                throw invalid(detail);
            }
            next++;
            return name;
        }

        private InstanceKey key() {
            if (atEnd() || !(traversal.steps().get(next) instanceof Step.Key step)) {
                return InstanceKey.NONE;
            }
            next++;
            return InstanceKey.of(step.key())
                    .orElseThrow(() -> invalid("An instance key is a string or a whole number."));
        }
    }
}
