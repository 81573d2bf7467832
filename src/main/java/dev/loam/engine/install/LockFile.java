package dev.loam.engine.install;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.config.Version;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.files.Folder;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.value.StringValue;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The root module's {@code .terraform.lock.hcl}. Loam obeys it and never writes it. */
record LockFile(Map<ProviderSource, Entry> entries) {
    static final String NAME = ".terraform.lock.hcl";

    /** @param hashes if there are any, the package must match one */
    record Entry(Version version, List<String> hashes, SourceRange range) {}

    static LockFile read(Folder folder) {
        try {
            return folder.kind(NAME) == Folder.Kind.ABSENT
                    ? new LockFile(Map.of())
                    : parse(Hcl.parseFile(NAME, folder.read(NAME)));
        } catch (IOException failure) {
            throw Diagnostic.error("Cannot read " + NAME, InstallException.reason(failure))
                    .exception();
        }
    }

    /** Terraform's entry for one of HashiCorp's providers gives the version but no hashes: the two registries build their own packages. */
    Optional<Entry> of(ProviderSource source) {
        Optional<Entry> own = Optional.ofNullable(entries.get(source));
        if (own.isPresent()
                || !source.host().equals(ProviderSource.DEFAULT_HOST)
                || !source.namespace().equals("hashicorp")) {
            return own;
        }
        return Optional.ofNullable(
                        entries.get(new ProviderSource("registry.terraform.io", source.namespace(), source.type())))
                .map(terraform -> new Entry(terraform.version(), List.of(), terraform.range()));
    }

    private static LockFile parse(Body body) {
        Diagnostics diagnostics = new Diagnostics();
        Map<ProviderSource, Entry> entries = new HashMap<>();
        Body.Content content =
                body.content(BodySchema.of().block("provider", "source").block("module", "path"), diagnostics);
        for (Body.Block block : content.blocks("provider")) {
            Body.Content fields =
                    block.body().content(BodySchema.of("constraints", "hashes").requiring("version"), diagnostics);
            diagnostics.throwIfErrors();
            ProviderSource source = ProviderSource.parse(block.labels().getFirst())
                    .orElseThrow(() -> invalid(block.header(), "This is not a provider's address."));
            Expression version = fields.expression("version").orElseThrow();
            Entry entry = new Entry(
                    Version.tryParse(text(version))
                            .orElseThrow(() -> invalid(version.range(), "This is not a version.")),
                    fields.expression("hashes").map(LockFile::texts).orElse(List.of()),
                    block.header());
            if (entries.put(source, entry) != null) {
                throw invalid(block.header(), source + " is locked twice.");
            }
        }
        diagnostics.throwIfErrors();
        return new LockFile(entries);
    }

    private static List<String> texts(Expression expression) {
        return Expressions.asList(expression)
                .orElseThrow(() -> invalid(expression.range(), "A list of strings is needed here."))
                .stream()
                .map(LockFile::text)
                .toList();
    }

    private static String text(Expression expression) {
        if (expression instanceof Expression.Literal(StringValue(String text), SourceRange _)) {
            return text;
        }
        throw invalid(expression.range(), "A string is needed here.");
    }

    private static DiagnosticException invalid(SourceRange range, String fault) {
        return Diagnostic.error(
                        range, "Invalid lock file", fault + " Write the file again with \"tofu providers lock\".")
                .exception();
    }
}
