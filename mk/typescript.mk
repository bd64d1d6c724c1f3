# Type checks and a linter for TypeScript and JavaScript. Both come from npm, into BUILD.

SCRIPT_TOOLS := typescript@5.9.3 @types/node@20.19.0 @biomejs/biome@2.6.12
SCRIPT_MODULES := $(BUILD)/typescript/node_modules
TS_FILES := $(wildcard hosts/*.ts hosts/*/*.ts)
JS_FILES := $(wildcard tests/*.mjs tests/*/*.mjs dashboard/*.js dashboard/*/*.js)
TSC := $(SCRIPT_MODULES)/.bin/tsc --strict --noEmit --target es2023 --module preserve \
	--moduleDetection force --typeRoots $(SCRIPT_MODULES)/@types --types node --skipLibCheck

.PHONY: lint-typescript
lint-scripts: lint-typescript

# JavaScript has no annotations, so there a type that cannot be inferred is no error.
lint-typescript: $(BUILD)/typescript/installed
	$(TSC) --allowImportingTsExtensions --erasableSyntaxOnly $(TS_FILES)
	$(TSC) --allowJs --checkJs --noImplicitAny false $(JS_FILES)
	$(TSC) --allowJs --checkJs $(filter dashboard/%,$(JS_FILES))
	$(SCRIPT_MODULES)/.bin/biome lint --error-on-warnings $(TS_FILES) $(JS_FILES)

$(BUILD)/typescript/installed: mk/typescript.mk
	@command -v npm >/dev/null || scripts/need node
	npm install --prefix $(@D) --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
		--loglevel error $(SCRIPT_TOOLS)
	@touch $@
