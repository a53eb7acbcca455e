"""Stable-Baselines3's DQN on CartPole-v1, with the RL Baselines3 Zoo's tuned settings.

python -m benchmarks.peers.sb3_cart_pole SEED prints the result of its `Watch` as JSON.
"""

import json
import sys

import torch
from stable_baselines3 import DQN

from benchmarks.peers.cart_pole_watch import STEPS, Watch


def main():
    torch.set_num_threads(1)
    model = DQN(
        "MlpPolicy",
        "CartPole-v1",
        learning_rate=2.3e-3,
        batch_size=64,
        buffer_size=100_000,
        learning_starts=1000,
        gamma=0.99,
        target_update_interval=10,
        train_freq=256,
        gradient_steps=128,
        exploration_fraction=0.16,
        exploration_final_eps=0.04,
        policy_kwargs={"net_arch": [256, 256]},
        seed=int(sys.argv[1]),
        device="cpu",
    )
    watch = Watch(lambda seen: int(model.predict(seen, deterministic=True)[0]))

    def go_on(*_):
        watch.after(model.num_timesteps)
        return True

    model.learn(STEPS, callback=go_on)
    print(json.dumps(watch.result()))


if __name__ == "__main__":
    main()
