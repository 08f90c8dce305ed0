<script lang="ts">
  import { classNames, isOutOfFold } from '../../src-main/contract/runs/train.ts';
  import { discriminantText } from '../../src-main/contract/target.ts';
  import { counted } from '../../src-main/contract/wording.ts';
  import { dataFindings } from '../session/data.ts';
  import FindingList from '../session/FindingList.svelte';
  import { type AnyModel, isClassifier } from '../session/models.svelte.ts';
  import ReviewList from '../session/ReviewList.svelte';
  import { mainFigure } from '../../src-main/statistics/comparison.ts';
  import { formatEstimate } from '../theme/format.ts';
  import Chapter from './Chapter.svelte';
  import Facts from './Facts.svelte';
  import { report } from './recording.ts';

  const { model }: { model: AnyModel } = $props();
  const { train, test, retrained, features } = $derived(model.result);
  const { bySignal = [], reason } = report.answers.chosenCut ?? {};
  const cuts = bySignal.map(({ name, score }) => (bySignal.length > 1 ? `${score} for ${name}` : score));

  const outOfFold = $derived(isOutOfFold(model.result));

  const { title } = $derived(mainFigure(train));
  const textOf = (figures: typeof train): string =>
    formatEstimate(mainFigure(figures).value, mainFigure(figures).error);
  const discriminant = $derived(isClassifier(model) && model.result.discriminant);
</script>

<Chapter title="Summary">
  <Facts
    facts={[
      [
        `Test ${title}`,
        test
          ? textOf(test)
          : `No events were held out${outOfFold ? '' : ', and the training events flatter a model'}.`,
      ],
      [`Training ${title}${outOfFold ? ', out-of-fold' : ''}`, textOf(train)],
      [
        'An earlier estimate',
        retrained &&
          `The model was trained again on all ${counted(retrained.events, 'event')}. Its performance is that measured while the test events were held out.`,
      ],
      [
        'From a file',
        model.run.kind === 'outsideModel' && !outOfFold && 'It may have been trained on these test events.',
      ],
      ['Features', String(features.length)],
      ['Discriminant', discriminant && discriminantText(discriminant, classNames(model.result) ?? [])],
      ['Cut on the score', reason && `${cuts.join(', ')}. ${reason}`],
    ]}
  />
</Chapter>
<Chapter title="Findings">
  <h3>In the model</h3>
  <ReviewList />
  <h3>In the data</h3>
  <FindingList query={dataFindings} none="Nothing looks wrong." />
</Chapter>
