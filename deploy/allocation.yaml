# Takes one ready server of fleet.yaml, for `kubectl create`. Someone must join it within 30 s.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: holdover
