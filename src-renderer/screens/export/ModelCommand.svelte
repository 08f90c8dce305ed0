<script lang="ts">
  import CopyCommand from '../../session/CopyCommand.svelte';

  interface Props {
    model: { id: string };
    /** An export, or the files that the training command writes itself. */
    kind: 'export' | 'outputs';
    options: object;
  }

  const { model, kind, options }: Props = $props();
</script>

<CopyCommand task={{ kind, options: { model: model.id, ...options } }} />
