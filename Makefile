# `make run` and `make test` also install what a fresh Debian or Ubuntu machine lacks.

.PHONY: run test bench check-install check-platforms

run:
	@tools/install-packages run
ifeq ($(shell uname)$(DISPLAY)$(WAYLAND_DISPLAY),Linux)
	cargo run --release -- render scenes/demo.toml -o target/demo.png \
		--set book.main.page=4 --set book.main.params.progress=0.5
	@echo "There is no display, so the demo was rendered to $(CURDIR)/target/demo.png"
else
	cargo run --release -- scenes/demo.toml
endif

test:
	@tools/install-packages test
	cargo test --locked

# On a software driver, add COMPARE=--few-frames.
bench:
	@tools/install-packages run
	cargo build --release --locked
	cargo build --release --locked --manifest-path benches/peer-bevy/Cargo.toml --target-dir target/peer
	tools/compare $(COMPARE)

check-install:
	@tools/install-packages test
	tools/check-install

check-platforms:
	tools/check-platforms
