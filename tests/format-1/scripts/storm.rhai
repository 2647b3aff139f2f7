// A storm that rises, rages and blows itself out, once a minute.
param("storm", 1, 0, 1.5);

fn update(t, dt) {
    let cycle = t % 60;
    let rage = get("params.storm") * smoothstep(0, 6, cycle) * (1 - smoothstep(40, 58, cycle));

    for name in ["woods", "grass"] {
        let plants = forest(name);
        plants.strength = 0.3 + rage * (1.1 + 0.4 * noise(t / 2));
        // The wind's phase is a running sum, so its speed can change without a jump.
        plants.speed = 1 + 1.5 * rage;
        plants.direction = 20 + 15 * noise(t / 9, 5);
    }

    let gloom = clamp(rage, 0, 1);
    set("sky.clouds", 0.45 + 0.55 * gloom);
    set("sky.color", mix([0.07, 0.25, 0.69], [0.05, 0.07, 0.11], gloom));
    set("sky.horizon", mix([0.43, 0.59, 0.76], [0.19, 0.25, 0.32], gloom));
    set("sky.haze", 0.11 + 1.2 * gloom);
    set("sun.intensity", 1.7 - 1.3 * gloom);
}
